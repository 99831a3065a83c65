// CODOMs' APL cache: the tags of some domains, and the right of each in each. Software fills it.

module apl_cache #(
    parameter  int Entries  = 32,
    localparam int SlotBits = $clog2(Entries)
) (
    input  logic                clock,
    // Empties it.
    input  logic                clear,
    // A look-up, in the same cycle. The tag 0 is no domain's.
    input  logic [        15:0] from,
    input  logic [        15:0] to,
    output logic                from_missing,
    output logic                to_missing,
    output logic [SlotBits-1:0] from_slot,
    output logic [         1:0] right,
    // At most one of these. Each acts on `from`, and a grant on its right in `to`.
    input  logic                fill,
    input  logic                grant,
    input  logic                evict,
    input  logic [SlotBits-1:0] filled_slot,
    input  logic [         1:0] granted
);
  logic [Entries-1:0] is_from, is_to, filled;
  logic [2*Entries-1:0] in_to;
  logic [SlotBits-1:0] to_slot;

  assign from_missing = is_from == 0;
  assign to_missing = is_to == 0;
  assign right = in_to[2*from_slot+:2];
  always_comb begin
    {from_slot, to_slot} = 0;
    for (int n = 0; n < Entries; n++) begin
      if (is_from[n]) from_slot |= SlotBits'(n);
      if (is_to[n]) to_slot |= SlotBits'(n);
    end
  end

  for (genvar n = 0; n < Entries; n++) begin : slots
    logic valid;
    logic [15:0] tag;
    // Flip-flops and not a RAM, since a fill clears a row and a column at once.
    logic [2*Entries-1:0] rights;

    assign {is_from[n], is_to[n]} = {valid && tag == from, valid && tag == to};
    assign filled[n] = fill && filled_slot == SlotBits'(n);
    assign in_to[2*n+:2] = rights[2*to_slot+:2];

    always_ff @(posedge clock) begin
      if ((evict || filled != 0) && is_from[n]) valid <= 0;
      if (filled[n]) {valid, tag} <= {from != 0, from};
      if (clear) valid <= 0;
      for (int other = 0; other < Entries; other++) begin
        if (grant && is_from[n] && is_to[other]) rights[2*other+:2] <= granted;
        if (filled[n] || filled[other]) rights[2*other+:2] <= 0;
      end
    end
  end
endmodule
