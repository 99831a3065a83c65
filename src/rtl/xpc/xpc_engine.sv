// The XPC engine: its registers, and its instructions. docs/area.md describes the ports.
//
// An instruction that uses memory makes one run of accesses, a step each, and takes the answers as
// they come. The steps with checks come first, so a fault has changed nothing, and no more than
// one word need be held.

module xpc_engine #(
    parameter int Entries      = 512,
    // Of pointers, above a capability table's bits.
    parameter int CapLevels    = 0,
    parameter int CacheLines   = 0,
    parameter bit Nonblocking  = 0,
    parameter int VirtualBits  = 48,
    parameter int PhysicalBits = 36
) (
    input logic clock,
    input logic reset,

    input  logic        start,
    input  logic [ 6:0] opcode,
    input  logic        privileged,
    input  logic [63:0] operand,
    input  logic [63:0] aux,
    input  logic [63:0] next_pc,
    input  logic [63:0] stack_pointer,
    input  logic [63:0] thread_pointer,
    input  logic [63:0] root,
    output logic        done,
    output logic [ 3:0] fault,
    // A linkage record is still on its way to memory.
    output logic        draining,

    output logic        set_operand,
    output logic [63:0] new_operand,
    output logic        set_caller,
    output logic [63:0] new_caller,
    output logic [63:0] new_call_id,
    output logic        set_aux,
    output logic [63:0] new_aux,
    output logic        set_stack_pointer,
    output logic [63:0] new_stack_pointer,
    output logic        set_root,
    output logic [63:0] new_root,
    output logic        set_pc,
    output logic [63:0] new_pc,
    output logic        set_thread_pointer,
    output logic [63:0] new_thread_pointer,

    output logic                    mem_request,
    input  logic                    mem_ready,
    output logic [             1:0] mem_kind,
    output logic                    mem_lock,
    output logic [PhysicalBits-1:0] mem_address,
    output logic [            63:0] mem_write_data,
    input  logic                    mem_answer,
    input  logic [            63:0] mem_read_data,

    input  logic [            63:0] access_address,
    input  logic [             6:0] access_bytes,
    input  logic                    access_load,
    input  logic                    access_store,
    output logic                    relay_touches,
    output logic                    relay_allowed,
    output logic [PhysicalBits-1:0] relay_physical
);
  `include "xpc_abi.svh"

  localparam int IdBits = $clog2(Entries + 1);
  localparam logic [PhysicalBits:0] RecordBytes = (PhysicalBits + 1)'(LinkBytes);
  localparam logic [2:0] Idle = 0, Nodes = 1, Call = 2, Push = 3, Return = 4, Swap = 5;
  // The steps of Call, after the capability's word.
  localparam logic [3:0] CallCap = 1, CallCookie = 2, CallRoot = 3, CallPc = 4, CallList = 5,
                         CallLast = 6;
  // Those of Return. The mask is first, since the segment is checked against it.
  localparam logic [3:0] RetMask = 0, RetVirtual = 1, RetPhysical = 2, RetLength = 3, RetCap = 4,
                         RetStack = 5, RetRoot = 6, RetPc = 7, RetList = 8, RetLast = 9;
  localparam logic [3:0] SwapLast = 3;

  logic [PhysicalBits-1:0] table_base, cap, link, link_base, link_limit, seg_physical, seg_list;
  logic [IdBits-1:0] table_size;
  logic [VirtualBits-1:0] seg_virtual;
  logic [33:0] seg_length;
  logic [31:0] mask_offset, mask_length;

  logic [2:0] state;
  logic [3:0] issued, answered, failed;
  logic [1:0] level;
  // A node of the capability table, and then the callee's; or xret's length and offset.
  logic [63:0] held;

  xpc_relay #(VirtualBits, PhysicalBits) relay (
      .seg_virtual, .seg_physical, .seg_length, .address(access_address), .bytes(access_bytes),
      .load(access_load), .store(access_store), .touches(relay_touches), .allowed(relay_allowed),
      .physical(relay_physical));

  // The operands.

  logic begins, prefetch, id_fits, in_table, room, mask_fits, writer_busy;
  logic [IdBits-1:0] id;
  logic [31:0] wide_id;
  logic [PhysicalBits:0] next_link;
  logic [3:0] register;

  assign begins = start && state == Idle && !writer_busy;
  assign register = opcode[3:0];
  assign prefetch = operand[63];
  assign id = prefetch ? -operand[IdBits-1:0] : operand[IdBits-1:0];
  assign wide_id = 32'(id);
  assign id_fits = prefetch ? &operand[63:IdBits] && id != 0 : operand[63:IdBits] == 0;
  assign in_table = id_fits && id < table_size;
  assign next_link = {1'b0, link} + (state == Return ? -RecordBytes : RecordBytes);
  assign room = next_link <= {1'b0, link_limit};
  assign mask_fits = operand[63:32] == 0 && aux[63:32] == 0 &&
      33'(operand[31:0]) + 33'(aux[31:0]) <= 33'(seg_length[31:0]);

  // The segment as the callee gets it, or as the caller had it.
  logic [VirtualBits-1:0] shift, moved_virtual;
  logic [PhysicalBits-1:0] moved_physical;
  assign shift = state == Return ? -VirtualBits'(held[31:0]) : VirtualBits'(mask_offset);
  assign moved_virtual = seg_virtual + shift;
  assign moved_physical = seg_physical + shift[PhysicalBits-1:0];

  // The memory port.

  logic waits, writer_has_port, writer_request, own_request, arrives, push;
  logic [3:0] writer_word, steps;
  logic [PhysicalBits-1:0] writer_base, node, base, offset;
  logic [63:0] writer_data, word;

  assign waits = !Nonblocking && !prefetch;
  assign writer_has_port = writer_busy && (state == Idle || state == Push);
  assign arrives = mem_answer && !writer_has_port;
  assign word = mem_read_data;
  assign node = CapLevels != 0 && (state == Call || level != 2'(CapLevels - 1))
      ? held[PhysicalBits-1:0] : cap;

  always_comb begin
    {steps, base, offset} = {4'd0, writer_base, PhysicalBits'({writer_word, 3'b0})};
    {mem_kind, mem_write_data} = {MemWrite, writer_data};
    case (state)
      Nodes: begin
        {steps, base, mem_kind} = {4'd1, node, MemRead};
        offset = PhysicalBits'({6'(wide_id >> LeafShift + NodeShift * level), 3'b0});
      end
      Call: begin
        steps = waits && answered <= CallCap ? CallCap + 1 : CallLast + 1;
        {base, mem_kind} = {issued == 0 ? node : table_base, MemRead};
        if (issued != 0) offset = PhysicalBits'({id, 3'(issued - 4'd1), 3'b0});
        else if (CapLevels != 0) offset = PhysicalBits'({wide_id[LeafShift-1:6], 3'b0});
        else offset = PhysicalBits'({wide_id[31:6], 3'b0});
      end
      Return: begin
        {steps, base, mem_kind} = {RetLast + 4'd1, next_link[PhysicalBits-1:0], MemRead};
        offset = PhysicalBits'({issued < RetCap ? 4'(2'(issued - 4'd1)) : issued, 3'b0});
      end
      Swap: begin
        {steps, base, mem_kind} = {SwapLast + 4'd1, seg_list, MemSwap};
        offset = PhysicalBits'({operand[6:0], issued[1:0], 3'b0});
        mem_write_data = issued == 0 ? 64'(seg_virtual) : issued == 1 ? 64'(seg_physical) :
            issued == 2 ? 64'(seg_length) : 0;
      end
      default: ;
    endcase
  end
  assign own_request = issued < steps;
  assign mem_request = own_request || writer_has_port && writer_request;
  assign mem_address = base + offset;
  assign mem_lock = state == Swap;
  assign draining = writer_busy;

  xpc_link_writer #(PhysicalBits, Nonblocking) writer (
      .clock, .reset, .push, .address(link), .busy(writer_busy), .granted(writer_has_port),
      .record({thread_pointer, 64'(seg_list), next_pc, root, stack_pointer, 64'(cap) | 64'd1,
               mask_length, mask_offset, 64'(seg_length), 64'(seg_physical), 64'(seg_virtual)}),
      .request(writer_request), .ready(mem_ready), .base(writer_base), .word(writer_word),
      .data(writer_data), .answer(mem_answer));

  // What an instruction's start, or an answer, decides.

  logic hit, cached_call, enters, leaves, at_once, passes;
  logic [3:0] refusal, verdict;
  logic [2:0] first;
  logic [383:0] entry;

  always_comb begin
    {refusal, first} = {NoFault, Idle};
    if (opcode == OpXcall) begin
      if (!in_table) refusal = InvalidEntry;
      else if (hit) {refusal, first} = {room ? NoFault : LinkOverflow, waits ? Push : Idle};
      else if (cap == 0) refusal = InvalidCap;
      else first = CapLevels != 0 ? Nodes : Call;
    end else if (opcode == OpXret) begin
      {refusal, first} = {link_base < link ? NoFault : LinkUnderflow, Return};
    end else if (opcode == OpSwapseg) begin
      {refusal, first} = {seg_list != 0 && operand < 64'(Slots) ? NoFault : SwapsegError, Swap};
    end else if (opcode == OpSegmask) begin
      refusal = mask_fits ? NoFault : InvalidMask;
    end else if (opcode[6:4] == OpRead && register <= RegSegList) begin
      refusal = privileged || register >= RegSegVirtual ? NoFault : Privilege;
    end else if (opcode == OpEvict || opcode[6:4] == OpWrite && register <= RegSegList) begin
      refusal = privileged ? NoFault : Privilege;
    end else begin
      refusal = Illegal;
    end
  end

  logic [63:0] expected;
  assign expected = answered == RetVirtual ? 64'(moved_virtual) : 64'(moved_physical);
  always_comb begin
    verdict = NoFault;
    if (state == Nodes && word == 0) verdict = InvalidCap;
    if (state == Call && answered == 0 && !word[wide_id[5:0]]) verdict = InvalidCap;
    if (state == Call && answered == CallCap)
      verdict = !word[0] ? InvalidEntry : room || prefetch ? NoFault : LinkOverflow;
    if (state == Return) begin
      case (answered)
        RetMask: if (word[63:32] != seg_length[31:0]) verdict = InvalidLinkage;
        RetVirtual, RetPhysical: if (word != expected) verdict = InvalidLinkage;
        RetLength: if (word[63:32] != 32'(seg_length[33:32])) verdict = InvalidLinkage;
        RetCap: if (!word[0]) verdict = InvalidLinkage;
        default: ;
      endcase
    end
    if (failed != NoFault) verdict = failed;
  end

  logic [6:0] call_step, fetched;
  logic [9:0] return_step;
  logic [3:0] swap_step;
  logic last_answer, goes_on, pushed;

  assign passes = arrives && verdict == NoFault;
  assign fetched = 7'(passes && state == Call) << answered;
  assign call_step = prefetch ? 0 : fetched;
  assign return_step = 10'(passes && state == Return) << answered;
  assign swap_step = 4'(arrives && state == Swap) << answered;
  assign last_answer = arrives && answered == steps - 1;
  assign goes_on = passes && (state == Nodes || state == Call && answered == CallCap);
  assign pushed = state == Push && !writer_busy;
  assign at_once = begins && refusal == NoFault && first == Idle;

  assign cached_call = at_once && opcode == OpXcall && !prefetch || pushed && hit;
  assign enters = cached_call || call_step[3'(CallCookie)];
  assign leaves = return_step[RetCap];
  assign push = Nonblocking ? enters :
      call_step[3'(CallCap)] || begins && refusal == NoFault && first == Push;

  assign done = begins && (refusal != NoFault || first == Idle) || last_answer && !goes_on ||
      cached_call;
  // A prefetch is a hint: where the call would fault, it does nothing.
  assign fault = opcode == OpXcall && prefetch || state == Push ? NoFault :
      state == Idle ? refusal : verdict;

  if (CacheLines != 0) begin : with_cache
    logic found;
    xpc_engine_cache #(CacheLines, IdBits, PhysicalBits) cache (
        .clock, .reset, .thread(cap), .id, .hit(found), .entry, .data(word),
        .touch(cached_call || begins && opcode == OpXcall && prefetch && hit),
        .allocate(prefetch && fetched[3'(CallCap)]), .fill(prefetch ? fetched[6:2] : 0),
        .evict(at_once && opcode == OpEvict && id_fits && !prefetch), .evicted_thread(aux));
    assign hit = found && id_fits;
  end else begin : without_cache
    assign {hit, entry} = 0;
  end

  // The core's own state.

  logic from_cache;
  assign from_cache = CacheLines != 0 && (state == Idle || state == Push);
  assign {set_caller, new_caller, new_call_id} = {enters, 64'(cap), 64'(link)};
  assign {set_aux, new_aux} = {enters, from_cache ? entry[64+:64] : word};
  assign {set_stack_pointer, new_stack_pointer} = {return_step[RetStack], word};
  assign set_root = cached_call || call_step[3'(CallRoot)] || return_step[RetRoot];
  assign new_root = from_cache ? entry[128+:64] : word;
  assign set_pc = cached_call || call_step[3'(CallPc)] || return_step[RetPc];
  assign new_pc = from_cache ? entry[192+:64] : word;
  assign set_thread_pointer = cached_call || call_step[3'(CallLast)] || return_step[RetLast];
  assign new_thread_pointer = from_cache ? entry[320+:64] : word;
  assign set_operand = at_once && opcode[6:4] == OpRead;
  always_comb begin
    case (register)
      RegTable: new_operand = 64'(table_base);
      RegTableSize: new_operand = 64'(table_size);
      RegCap: new_operand = 64'(cap);
      RegLink: new_operand = 64'(link);
      RegLinkBase: new_operand = 64'(link_base);
      RegLinkLimit: new_operand = 64'(link_limit);
      RegSegVirtual: new_operand = 64'(seg_virtual);
      RegSegPhysical: new_operand = 64'(seg_physical);
      RegSegLength: new_operand = 64'(seg_length);
      RegMaskOffset: new_operand = 64'(mask_offset);
      RegMaskLength: new_operand = 64'(mask_length);
      default: new_operand = 64'(seg_list);
    endcase
  end

  // The sequence.

  always_ff @(posedge clock) begin
    if (own_request && mem_ready) issued <= issued + 1;
    if (arrives) begin
      {answered, failed} <= {answered + 4'd1, verdict};
      if (state == Nodes || answered == (state == Return ? RetMask : CallCap)) held <= word;
      if (state == Return && answered == RetLength) held[63:32] <= word[31:0];
    end
    if (goes_on && state == Nodes)
      {state, level, issued, answered} <= {level == 0 ? Call : Nodes, level - 2'd1, 8'b0};
    if (goes_on && state == Call && waits) state <= Push;
    if (pushed) state <= Call;
    if (begins) {state, level, issued, answered, failed} <= {first, 2'(CapLevels - 1), 12'b0};
    if (done || reset) state <= Idle;
  end

  // The registers. A kernel writes each before it is used, so a reset clears only those that
  // would let a program in.

  logic [11:0] written;
  logic [63:0] incoming;
  assign written = 12'(at_once && opcode[6:4] == OpWrite) << register;
  assign incoming = state == Idle ? operand : word;

  always_ff @(posedge clock) begin
    if (written[RegTable]) table_base <= operand[PhysicalBits-1:0];
    if (written[RegTableSize]) table_size <= operand[IdBits-1:0];
    if (written[RegLinkBase]) link_base <= operand[PhysicalBits-1:0];
    if (written[RegLinkLimit]) link_limit <= operand[PhysicalBits-1:0];

    if (written[RegLink]) link <= operand[PhysicalBits-1:0];
    if (enters || return_step[RetLast]) link <= next_link[PhysicalBits-1:0];

    if (written[RegCap] || leaves) cap <= {incoming[PhysicalBits-1:1], incoming[0] && !leaves};
    if (enters) cap <= {from_cache ? entry[PhysicalBits-1:1] : held[PhysicalBits-1:1], 1'b0};

    if (written[RegSegList] || call_step[3'(CallList)] || return_step[RetList])
      seg_list <= incoming[PhysicalBits-1:0];
    if (CacheLines != 0 && cached_call) seg_list <= entry[256+:PhysicalBits];

    if (written[RegSegVirtual] || swap_step[0]) seg_virtual <= incoming[VirtualBits-1:0];
    if (written[RegSegPhysical] || swap_step[1]) seg_physical <= incoming[PhysicalBits-1:0];
    if (written[RegSegLength] || swap_step[2]) seg_length <= incoming[33:0];
    if (enters || leaves) begin
      {seg_virtual, seg_physical} <= {moved_virtual, moved_physical};
      seg_length[31:0] <= leaves ? held[63:32] : mask_length;
    end

    if (written[RegMaskOffset]) mask_offset <= operand[31:0];
    if (written[RegMaskLength] || swap_step[2]) mask_length <= incoming[31:0];
    if (at_once && opcode == OpSegmask) {mask_offset, mask_length} <= {operand[31:0], aux[31:0]};
    if (leaves) {mask_offset, mask_length} <= {held[31:0], seg_length[31:0]};
    if (enters || swap_step[2]) mask_offset <= 0;

    if (reset) {table_size, link, seg_length, seg_list} <= 0;
  end
endmodule
