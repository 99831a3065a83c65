// SPDX-License-Identifier: GPL-2.0
/* The echo as an ordinary system call and as an ioctl, for comparison. */

#include <linux/fastcall_abi.h>
#include <linux/fastcall_echo.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
/* Where system calls have no wrappers, this declares the old arguments. */
#define sys_lookup_dcookie sys_lookup_dcookie_as_it_was
#include <linux/syscalls.h>
#undef sys_lookup_dcookie
#include <linux/uaccess.h>

#define ADD_IN_PLACE(type, address, amount)                   \
    do {                                                      \
        type __user *const at = (type __user *)(address);     \
        type value;                                           \
        unsafe_get_user(value, at, fault);                    \
        unsafe_put_user((type)(value + (amount)), at, fault); \
    } while (0)

/* echo_increment, on the process's own memory. Nothing is copied. */
static noinline long
echo_user(long op, u8 __user *message, unsigned long length,
          unsigned long flags)
{
    unsigned long left = length - 1;

    if (!user_access_begin(message, length))
        return -EFAULT;
    ADD_IN_PLACE(u8, message + left, 1);
    if (flags & FASTCALL_ECHO_WHOLE) {
        for (; left >= 8; left -= 8, message += 8)
            ADD_IN_PLACE(u64, message, ECHO_EACH_BYTE);
        while (left)
            ADD_IN_PLACE(u8, message + --left, 1);
    }
    user_access_end();
    return op + 1;
fault:
    user_access_end();
    return -EFAULT;
}

static_assert(FASTCALL_ECHO_SYSCALL == __NR_lookup_dcookie);

SYSCALL_DEFINE4(lookup_dcookie, long, op, u8 __user *, message, unsigned long,
                length, unsigned long, flags)
{
    return length ? echo_user(op, message, length, flags) : op + 1;
}

static noinline long
echo_described(const void __user *description)
{
    struct fastcall_echo_message m;

    if (copy_from_user(&m, description, sizeof(m)))
        return -EFAULT;
    if (!m.length)
        return m.op + 1;
    return echo_user(m.op, u64_to_user_ptr(m.address), m.length, m.flags);
}

static long
echo_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
    if (command == FASTCALL_IOCTL_ECHO)
        return argument + 1;
    if (command == FASTCALL_IOCTL_ECHO_MESSAGE)
        return echo_described((void __user *)argument);
    return -ENOTTY;
}

static const struct file_operations operations = {.unlocked_ioctl =
                                                      echo_ioctl};
static struct miscdevice device = {.minor = MISC_DYNAMIC_MINOR,
                                   .name = "ioctl-echo",
                                   .fops = &operations,
                                   .mode = 0666};
builtin_misc_device(device);
