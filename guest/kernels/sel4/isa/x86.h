/* What the root task needs of x86-64. */

#define VSPACE_OBJECT seL4_X64_PML4Object
#define ASSIGN_ASID seL4_X86_ASIDPool_Assign
#define MAP_PAGE seL4_X86_Page_Map
#define ATTRIBUTES seL4_X86_Default_VMAttributes
#define STACK_WORD 1

#define MAP_TABLE(level, space, address)                                     \
    require(!seL4_X86_##level##_Map(create(seL4_X86_##level##Object), space, \
                                    address, ATTRIBUTES))
#define MAP_TABLES(space, address)            \
    MAP_TABLE(PDPT, space, address);          \
    MAP_TABLE(PageDirectory, space, address); \
    MAP_TABLE(PageTable, space, address)

#define START_ASM "lea client_stack + 8192(%rip), %rsp\ncall client"
