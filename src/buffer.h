/* What views need to know of buffers. */
#ifndef FERRY_BUFFER_H
#define FERRY_BUFFER_H

#include <ferry.h>

/* For a view with an owner: what made it stale, or NULL. */
const char *ferry_why_stale(const ferry_view *view);

#endif
