// The parts of <stdio.h>, <stdlib.h>, <string.h> and <time.h> that host code commonly uses. Nothing here is defined:
// host code is only parsed.
#pragma once

#include <cudafy_c_definitions.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define EOF (-1)
#define CLOCKS_PER_SEC 1000000L

typedef struct _IO_FILE FILE;
typedef long long time_t;

extern "C" {

extern FILE *stdin, *stdout, *stderr;
FILE* fopen(const char*, const char*);
int fclose(FILE*), fflush(FILE*), getchar(), puts(const char*), fputs(const char*, FILE*);
int fprintf(FILE*, const char*, ...), fscanf(FILE*, const char*, ...), scanf(const char*, ...);
int sprintf(char*, const char*, ...), snprintf(char*, size_t, const char*, ...);
size_t fread(void*, size_t, size_t, FILE*), fwrite(const void*, size_t, size_t, FILE*);

void *calloc(size_t, size_t), *realloc(void*, size_t);
void exit(int), abort(), srand(unsigned);
int rand(), atoi(const char*), system(const char*);
double atof(const char*);
time_t time(time_t*);

size_t strlen(const char*);
int strcmp(const char*, const char*), memcmp(const void*, const void*, size_t);
char* strcpy(char*, const char*);

} // extern "C"

namespace std {

using ::abort, ::atof, ::atoi, ::calloc, ::exit, ::fclose, ::fopen, ::fprintf, ::memcmp, ::rand, ::realloc;
using ::FILE, ::clock_t, ::time_t;
using ::snprintf, ::srand, ::strcmp, ::strlen, ::time;

} // namespace std
