int thermal_read(int *millidegrees);
