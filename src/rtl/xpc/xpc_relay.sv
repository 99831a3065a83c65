// Translates an access through the relay segment, beside the TLB and in the same cycle.

module xpc_relay #(
    parameter int VirtualBits  = 48,
    parameter int PhysicalBits = 36
) (
    input  logic [ VirtualBits-1:0] seg_virtual,
    input  logic [PhysicalBits-1:0] seg_physical,
    input  logic [            33:0] seg_length,
    input  logic [            63:0] address,
    input  logic [             6:0] bytes,
    input  logic                    load,
    input  logic                    store,
    // With any byte in the segment, the page table has no say.
    output logic                    touches,
    output logic                    allowed,
    output logic [PhysicalBits-1:0] physical
);
  logic [63:0] offset;
  logic [32:0] ending;
  logic starts_inside, runs_into;

  assign offset = address - 64'(seg_virtual);
  assign ending = offset[32:0] + 33'(bytes);
  assign starts_inside = offset[63:32] == 0 && offset[31:0] < seg_length[31:0];
  assign runs_into = &offset[63:32] && !ending[32] && ending[6:0] != 0 && seg_length[31:0] != 0;

  assign touches = starts_inside || runs_into;
  assign allowed = starts_inside && ending <= 33'(seg_length[31:0]) &&
      (load && seg_length[32] || store && seg_length[33]);
  assign physical = seg_physical + PhysicalBits'(offset[31:0]);
endmodule
