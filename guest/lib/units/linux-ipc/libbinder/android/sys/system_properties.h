/* There are none: android.c gives each its default. */
#define PROP_NAME_MAX 32
#define PROP_VALUE_MAX 92
