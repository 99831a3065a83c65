// Writes one linkage record, a word a cycle. A non-blocking one takes a copy first, so that the
// call can go on. Otherwise `address` and `record` must stay as they are while it is busy.

module xpc_link_writer #(
    parameter int PhysicalBits = 36,
    parameter bit Nonblocking  = 0
) (
    input  logic                    clock,
    input  logic                    reset,
    input  logic                    push,
    input  logic [PhysicalBits-1:0] address,
    input  logic [           639:0] record,
    output logic                    busy,
    // Whether it has the memory port.
    input  logic                    granted,
    output logic                    request,
    input  logic                    ready,
    output logic [PhysicalBits-1:0] base,
    output logic [             3:0] word,
    output logic [            63:0] data,
    input  logic                    answer
);
  `include "xpc_abi.svh"

  logic [639:0] kept;
  logic [  3:0] answered;

  if (Nonblocking) begin : copy
    always_ff @(posedge clock) if (push) {base, kept} <= {address, record};
  end else begin : in_place
    assign {base, kept} = {address, record};
  end

  assign request = busy && word != 4'(LinkWords);
  always_comb begin
    data = kept[63:0];
    for (int n = 1; n < LinkWords; n++) if (word == 4'(n)) data = kept[64*n+:64];
  end

  always_ff @(posedge clock) begin
    if (granted && request && ready) word <= word + 1;
    if (granted && answer) answered <= answered + 1;
    if (granted && answer && answered == 4'(LinkWords - 1)) busy <= 0;
    if (push) {busy, word, answered} <= {1'b1, 8'b0};
    if (reset) busy <= 0;
  end
endmodule
