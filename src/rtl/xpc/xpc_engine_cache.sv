// Prefetched x-entries, tagged by thread and id. The least recently used line is replaced.

module xpc_engine_cache #(
    parameter int Lines        = 1,
    parameter int IdBits       = 10,
    parameter int PhysicalBits = 36
) (
    input  logic                    clock,
    input  logic                    reset,
    input  logic [PhysicalBits-1:0] thread,
    input  logic [      IdBits-1:0] id,
    output logic                    hit,
    // The six words of the x-entry.
    output logic [           383:0] entry,
    input  logic                    touch,
    // Takes a line, and gives it the first word. Each bit of `fill` then gives it another.
    input  logic                    allocate,
    input  logic [             5:1] fill,
    input  logic [            63:0] data,
    // Drops the id's line of one thread, or with 0 those of all.
    input  logic                    evict,
    input  logic [            63:0] evicted_thread
);
  localparam int IndexBits = Lines > 1 ? $clog2(Lines) : 1;

  logic [Lines-1:0] valid, same_id, found, evicted, oldest;
  logic [Lines*IndexBits-1:0] ages;
  logic [IndexBits-1:0] line, victim, used, used_age;

  always_comb begin
    {line, victim} = 0;
    for (int n = 0; n < Lines; n++) begin
      if (found[n]) line |= IndexBits'(n);
      if (oldest[n]) victim |= IndexBits'(n);
    end
    for (int n = 0; n < Lines; n++) if (!valid[n]) victim = IndexBits'(n);
  end
  assign hit = |found;
  assign used = allocate ? victim : line;
  assign used_age = ages[used*IndexBits+:IndexBits];

  for (genvar n = 0; n < Lines; n++) begin : tags
    logic [PhysicalBits-1:0] own_thread;
    logic [IdBits-1:0] own_id;
    // No two lines have the same, and the most recent has 0.
    logic [IndexBits-1:0] age;

    assign same_id[n] = valid[n] && own_id == id;
    assign found[n] = same_id[n] && own_thread == thread;
    assign evicted[n] = same_id[n] && (evicted_thread == 0 || evicted_thread == 64'(own_thread));
    assign oldest[n] = age == IndexBits'(Lines - 1);
    assign ages[n*IndexBits+:IndexBits] = age;

    always_ff @(posedge clock) begin
      if (touch || allocate) age <= used == IndexBits'(n) ? 0 : age + IndexBits'(age < used_age);
      if (allocate && victim == IndexBits'(n)) {valid[n], own_thread, own_id} <= {1'b1, thread, id};
      if (evict && evicted[n]) valid[n] <= 0;
      if (reset) {valid[n], age} <= {1'b0, IndexBits'(n)};
    end
  end

  logic [5:0] writes;
  assign writes = {fill, allocate};
  for (genvar n = 0; n < 6; n++) begin : words
    // The capability table and the seg-list are physical addresses.
    localparam int Bits = n == 0 || n == 4 ? PhysicalBits : 64;
    logic [Bits-1:0] cells[Lines];

    always_ff @(posedge clock) if (writes[n]) cells[used] <= data[Bits-1:0];
    assign entry[64*n+:64] = 64'(cells[used]);
  end
endmodule
