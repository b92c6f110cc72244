#include <stdio.h>
#include <sys/vfs.h>

#ifdef __AVX__
#error -march=native reached the compiler
#endif

/* INSTALLED_IN is where it was built. */
int main(void)
{
    struct statfs found;
    if (statfs(INSTALLED_IN, &found))
        return 1;
    printf("Figure: %lu\n", (unsigned long)found.f_type);
    return 0;
}
