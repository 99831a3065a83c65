// The numbers of src/mem/xpc_engine/units/xpc/abi.h, for the modules here.

localparam logic [6:0] OpXcall = 7'h00, OpXret = 7'h01, OpSwapseg = 7'h02, OpSegmask = 7'h03,
                       OpEvict = 7'h45;
// The high bits of xrd and xwr. The low four name a register.
localparam logic [2:0] OpRead = 3'h1, OpWrite = 3'h2;

localparam logic [3:0] RegTable = 0, RegTableSize = 1, RegCap = 2, RegLink = 3, RegLinkBase = 4,
                       RegLinkLimit = 5, RegSegVirtual = 6, RegSegPhysical = 7, RegSegLength = 8,
                       RegMaskOffset = 9, RegMaskLength = 10, RegSegList = 11;

localparam logic [3:0] NoFault = 0, InvalidEntry = 1, InvalidCap = 2, InvalidLinkage = 3,
                       SwapsegError = 4, InvalidMask = 5, LinkOverflow = 6, LinkUnderflow = 7,
                       Privilege = 8, Illegal = 9;

localparam int LinkWords = 10, LinkBytes = 80, Slots = 128, LeafShift = 9, NodeShift = 6;

// What the memory port is asked for. A swap gives back the word that was there.
localparam logic [1:0] MemRead = 0, MemWrite = 1, MemSwap = 2;
