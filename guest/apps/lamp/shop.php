<?php
// The pages of a DVD shop, as in servers/shop.lua. Each shop is a database.

// A list of rows, each a list of strings. It makes the calls that mysqli would.
function ask(string $sql, ...$values): array
{
    static $mariadb = null;
    $mariadb ??= FFI::scope("shop");
    $sql = vsprintf(str_replace("@", "shop" . (int) $_GET["shop"], $sql), $values);
    if (!$mariadb->shop_query($sql, strlen($sql))) {
        exit("refused: $sql");
    }
    $rows = [];
    if ($columns = $mariadb->shop_store_result()) {
        while (($row = $mariadb->shop_fetch_row()) !== null) {
            $lengths = $mariadb->shop_fetch_lengths();
            for ($values = [], $i = 0; $i < $columns; $i++) {
                $values[] = FFI::string($row[$i], $lengths[$i]);
            }
            $rows[] = $values;
        }
        $mariadb->shop_free_result();
    }
    return $rows;
}

function open(array $form): string
{
    ask("CREATE DATABASE @");
    ask("CREATE TABLE @.products (id INT PRIMARY KEY, category INT, actor VARCHAR(20), " .
        "title VARCHAR(40), price INT, KEY (category), KEY (actor))");
    ask("CREATE TABLE @.inventory (id INT PRIMARY KEY, stock INT, sales INT)");
    ask("CREATE TABLE @.customers (id INT PRIMARY KEY, name VARCHAR(20) UNIQUE, " .
        "password VARCHAR(20))");
    ask("CREATE TABLE @.orders (id INT AUTO_INCREMENT PRIMARY KEY, customer INT, total INT, " .
        "KEY (customer))");
    ask("CREATE TABLE @.order_lines (purchase INT, product INT, quantity INT)");
    $ids = sprintf("FROM @.seq_0_to_%d", $form["records"] - 1);
    ask("INSERT INTO @.products SELECT seq, seq MOD 16, CONCAT('actor', seq DIV 4), " .
        "CONCAT('Film ', seq), 999 + seq * 37 MOD 2000 $ids");
    ask("INSERT INTO @.inventory SELECT seq, 1000000, 0 $ids");
    ask("INSERT INTO @.customers SELECT seq, CONCAT('user', seq), CONCAT('secret', seq) $ids");
    return "Open";
}

function login(array $form): string
{
    $customer = ask("SELECT id FROM @.customers WHERE name = '%s' AND password = '%s'",
                    addslashes($form["name"]), addslashes($form["password"]));
    if (!$customer) {
        return "<p>Unknown customer</p>";
    }
    [$history] = ask("SELECT COUNT(*), IFNULL(SUM(total), 0) FROM @.orders WHERE customer = %d",
                     $customer[0][0]);
    return sprintf("<p>Welcome, %s: %d orders for %d</p>", $form["name"], ...$history);
}

function browse(array $form): string
{
    $wanted = isset($form["actor"]) ? sprintf("actor = '%s'", addslashes($form["actor"]))
                                    : sprintf("category = %d", $form["category"]);
    $items = "";
    foreach (ask("SELECT title, price, stock FROM @.products JOIN @.inventory USING (id) " .
                 "WHERE %s ORDER BY id LIMIT %d", $wanted, $form["limit"]) as $row) {
        $items .= sprintf("<li>%s: %d, %d left</li>", ...$row);
    }
    return "<ul>$items</ul>";
}

function purchase(array $form): string
{
    [[$order]] = ask("INSERT INTO @.orders (customer) VALUES (%d) RETURNING id", $form["customer"]);
    $total = 0;
    foreach (array_filter(explode(",", $form["items"])) as $item) {
        [$product, $quantity] = explode("x", $item);
        $rows = ask("SELECT price, stock FROM @.products JOIN @.inventory USING (id) WHERE id = %d",
                    $product);
        if (!$rows || $rows[0][1] < $quantity) {
            return "<p>Out of stock</p>";
        }
        $total += $rows[0][0] * $quantity;
        ask("INSERT INTO @.order_lines VALUES (%d, %d, %d)", $order, $product, $quantity);
        ask("UPDATE @.inventory SET stock = stock - %d, sales = sales + %d WHERE id = %d",
            $quantity, $quantity, $product);
    }
    ask("UPDATE @.orders SET total = %d WHERE id = %d", $total, $order);
    return "<p>Order $order: $total</p>";
}

echo "<html><body>" . match ($_GET["page"]) {
    "open" => open($_GET),
    "login" => login($_GET),
    "browse" => browse($_GET),
    "purchase" => purchase($_GET),
} . "</body></html>";
