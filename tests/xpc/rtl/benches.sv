// Clocks each design, and at each edge hands its pins to the C++ bench of the same name.

import "DPI-C" function void bench_put(string bench, string pin, longint unsigned value);
import "DPI-C" function longint unsigned bench_get(string bench, string pin);
// Whether it has more to do.
import "DPI-C" function int bench_edge(string bench);

`define PUT(pin) bench_put(Name, `"pin`", 64'(pin));
`define GET(pin) pin <= $bits(pin)'(bench_get(Name, `"pin`"));

module engine_bench #(
    parameter string Name = "",
    parameter int Entries = 512, CapLevels = 0, CacheLines = 0,
    parameter bit Nonblocking = 0
) (
    input  logic clock,
    output logic running = 1
);
  logic reset = 1, start = 0, privileged, done, draining;
  logic [6:0] opcode, access_bytes;
  logic [3:0] fault;
  logic [1:0] mem_kind;
  logic [63:0] operand, aux, next_pc, stack_pointer, thread_pointer, root, access_address;
  logic [63:0] new_operand, new_caller, new_call_id, new_aux, new_stack_pointer, new_root, new_pc;
  logic [63:0] new_thread_pointer, mem_write_data, mem_read_data;
  logic [35:0] mem_address, relay_physical;
  logic set_operand, set_caller, set_aux, set_stack_pointer, set_root, set_pc, set_thread_pointer;
  logic mem_request, mem_ready, mem_lock, mem_answer = 0;
  logic access_load, access_store, relay_touches, relay_allowed;

  xpc_engine #(Entries, CapLevels, CacheLines, Nonblocking) it (.*);

  always @(posedge clock) begin
    reset <= 0;
    if (!reset && running) begin
      `PUT(Entries) `PUT(CapLevels) `PUT(CacheLines) `PUT(Nonblocking)
      `PUT(done) `PUT(fault) `PUT(draining)
      `PUT(set_operand) `PUT(set_caller) `PUT(set_aux) `PUT(set_stack_pointer) `PUT(set_root)
      `PUT(set_pc) `PUT(set_thread_pointer)
      `PUT(new_operand) `PUT(new_caller) `PUT(new_call_id) `PUT(new_aux) `PUT(new_stack_pointer)
      `PUT(new_root) `PUT(new_pc) `PUT(new_thread_pointer)
      `PUT(mem_request) `PUT(mem_kind) `PUT(mem_lock) `PUT(mem_address) `PUT(mem_write_data)
      `PUT(relay_touches) `PUT(relay_allowed) `PUT(relay_physical)
      `PUT(it.table_base) `PUT(it.table_size) `PUT(it.cap) `PUT(it.link) `PUT(it.link_base)
      `PUT(it.link_limit) `PUT(it.seg_virtual) `PUT(it.seg_physical) `PUT(it.seg_length)
      `PUT(it.mask_offset) `PUT(it.mask_length) `PUT(it.seg_list)
      running <= bench_edge(Name) != 0;
      `GET(start) `GET(opcode) `GET(privileged) `GET(operand) `GET(aux) `GET(next_pc)
      `GET(stack_pointer) `GET(thread_pointer) `GET(root)
      `GET(mem_ready) `GET(mem_answer) `GET(mem_read_data)
      `GET(access_address) `GET(access_bytes) `GET(access_load) `GET(access_store)
    end
  end
endmodule

module apl_bench #(
    parameter string Name = "",
    parameter int Entries = 32
) (
    input  logic clock,
    output logic running = 1
);
  logic clear = 1, fill = 0, grant = 0, evict = 0, from_missing, to_missing;
  logic [15:0] from = 0, to = 0;
  logic [$clog2(Entries)-1:0] from_slot, filled_slot;
  logic [1:0] right, granted;

  apl_cache #(Entries) it (.*);

  always @(posedge clock) begin
    if (running) begin
      `PUT(Entries) `PUT(from_missing) `PUT(to_missing) `PUT(from_slot) `PUT(right)
      running <= bench_edge(Name) != 0;
      `GET(clear) `GET(from) `GET(to) `GET(fill) `GET(grant) `GET(evict) `GET(filled_slot)
      `GET(granted)
    end
  end
endmodule

module benches;
  logic clock = 0;
  logic [5:0] running;

  always #1 clock <= !clock;
  always @(posedge clock) if (running == 0) $finish;

  engine_bench #("blocking", 512, 0, 0, 0) blocking (clock, running[0]);
  engine_bench #("nonblocking", 512, 0, 1, 1) nonblocking (clock, running[1]);
  engine_bench #("radix", 40000, 2, 3, 0) radix (clock, running[2]);
  engine_bench #("radix-nonblocking", 1000, 1, 4, 1) radix_nonblocking (clock, running[3]);
  apl_bench #("apl-4", 4) apl_4 (clock, running[4]);
  apl_bench #("apl-6", 6) apl_6 (clock, running[5]);
endmodule
