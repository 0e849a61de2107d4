#include <syslog.h>
#include "thermal.h"

int fan_duty(void)
{
    int temp;

    if (thermal_read(&temp) != 0) {
        syslog(LOG_WARNING, "thermal zone unavailable");
        return 100;
    }
    if (temp > 70000)
        return 100;
    return temp > 50000 ? 60 : 25;
}
