struct camera { char name[24]; int enabled; };

void camera_rename(struct camera *cam, const char *name);
