/* What the root task needs of AArch64. */

#define VSPACE_OBJECT seL4_ARM_VSpaceObject
#define ASSIGN_ASID seL4_ARM_ASIDPool_Assign
#define MAP_PAGE seL4_ARM_Page_Map
#define ATTRIBUTES seL4_ARM_Default_VMAttributes
#define STACK_WORD 1

#define MAP_TABLES(space, address)                                           \
    for (int level = 0; level < 3; ++level)                                  \
    require(!seL4_ARM_PageTable_Map(create(seL4_ARM_PageTableObject), space, \
                                    address, ATTRIBUTES))

#define START_ASM "ldr x1, =client_stack + 8192\nmov sp, x1\nbl client"
