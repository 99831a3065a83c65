/* What the root task needs of RISC-V. */

#define VSPACE_OBJECT seL4_RISCV_PageTableObject
#define ASSIGN_ASID seL4_RISCV_ASIDPool_Assign
#define MAP_PAGE seL4_RISCV_Page_Map
#define ATTRIBUTES seL4_RISCV_Default_VMAttributes
#define STACK_WORD 2

#define MAP_TABLES(space, address)                                        \
    for (int level = 0; level < 2; ++level)                               \
    require(!seL4_RISCV_PageTable_Map(create(seL4_RISCV_PageTableObject), \
                                      space, address, ATTRIBUTES))

#define START_ASM "lla sp, client_stack + 8192\ncall client"
