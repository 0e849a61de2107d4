#include <string.h>
#include "camera.h"

void camera_rename(struct camera *cam, const char *name)
{
    strcpy(cam->name, name);
    cam->enabled = 1;
}
