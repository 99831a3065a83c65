/* libtirpc's headers name this one of glibc's, and need nothing from it. */
