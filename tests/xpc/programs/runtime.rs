// Threads, a channel, a sleep, a hash map, unwinding, and a file.
use std::{collections::HashMap, fs, panic, sync::mpsc, thread, time::Duration};

fn main() {
    let (sender, receiver) = mpsc::channel();
    for n in 1..=3u64 {
        let sender = sender.clone();
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(n));
            sender.send((n, n * n)).unwrap();
        });
    }
    let squares: HashMap<_, _> = receiver.iter().take(3).collect();
    println!("{}", squares.values().sum::<u64>());
    fs::write("note", "kept").unwrap();
    let text = fs::read_to_string("note").unwrap();
    println!("{} {:.2}", text, 10.0 / text.len() as f64);
    panic::set_hook(Box::new(|_| {}));
    println!("{}", panic::catch_unwind(|| squares[&9]).is_err());
}
