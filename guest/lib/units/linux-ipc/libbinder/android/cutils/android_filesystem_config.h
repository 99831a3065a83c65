/* In the archive this is a link, which is not unpacked. */
#include <private/android_filesystem_config.h>
