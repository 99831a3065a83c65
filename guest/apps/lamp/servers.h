/* Apache, PHP and MariaDB, configured as the mechanism says. */

#ifndef XPC_APPS_LAMP_SERVERS_H
#define XPC_APPS_LAMP_SERVERS_H

void lamp_start(void);
/* Whether Apache would find PHP. It ends the program if a server has ended. */
int lamp_ready(unsigned shop);
/* Pins the calling thread to the core that serves it. */
void lamp_move_to(unsigned shop);
unsigned short lamp_port(unsigned shop);
void lamp_stop(void);

#endif /* XPC_APPS_LAMP_SERVERS_H */
