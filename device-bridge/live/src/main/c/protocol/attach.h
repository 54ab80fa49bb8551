/* The word through which Offscope follows a late attach. Any other value is the address of a failure's text. */
#pragma once

enum { STATE_ARMED, STATE_STARTING, STATE_READY, STATE_CANCELLED };
