/* The placement settings: the environment's, until ferry_set_placement replaces them. */
#ifndef FERRY_SETTINGS_H
#define FERRY_SETTINGS_H

#include <ferry.h>

ferry_placement ferry_host_settings(void);

#endif
