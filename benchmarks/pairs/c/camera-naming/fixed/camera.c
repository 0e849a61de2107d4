#include <stdio.h>
#include "camera.h"

void camera_rename(struct camera *cam, const char *name)
{
    snprintf(cam->name, sizeof cam->name, "%s", name);
    cam->enabled = 1;
}
