// The course's name and release. build.sh reads them from here for the scripts.
#ifndef VERSION_H
#define VERSION_H

#define COURSE_VERSION "cpu-labs 1.2.0"

#endif
