// Arguments, stdin, stdout, stderr and the exit status are the program's.
// RUN: echo 20 | weftc run %s --kernel twice -q -- -x 'two words' > out 2> err; test $? = 7
// RUN: FileCheck %s --match-full-lines < out
// CHECK: host-process|-x|two words|40 fd=3
// RUN: test "$(cat err)" = complaint

// RUN: weftc run %s --kernel twice --stats stats.json -- crash 2> err; test $? = 139
// RUN: FileCheck %s --check-prefix=CRASH < err && grep -q '"launches": 1' stats.json
// CRASH: weftc: the program crashed in host code, with signal: 11 (SIGSEGV)
// RUN: weftc run %s --kernel twice -q -- kill 2> err; test $? = 137 && FileCheck %s --check-prefix=KILL < err
// KILL: weftc: the program was stopped by signal: 9 (SIGKILL)

// Constructors, exit handlers, threads and forked children all launch kernels.
// RUN: weftc run %s --kernel twice -- everywhere 2>&1 | FileCheck %s --check-prefix=EVERYWHERE
// EVERYWHERE: child 6
// EVERYWHERE-NEXT: constructor 2, threads 9900 9900 9900 9900
// EVERYWHERE-NEXT: at exit 8
// EVERYWHERE-NEXT: 403 launches
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static inline __attribute__((always_inline)) int twice(int x) { return 2 * x; }

static int early;
__attribute__((constructor)) static void first(void) { early = twice(1); }
static void last(void) { printf("at exit %d\n", twice(4)); }

static void *work(void *sum) {
  for (int i = 0; i < 100; i++) *(int *)sum += twice(i);
  return 0;
}

static void everywhere(void) {
  atexit(last);
  pid_t child = fork();
  if (!child) printf("child %d\n", twice(3)), fflush(stdout), _exit(0);
  pthread_t threads[4];
  int sums[4] = {0};
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, work, &sums[i]);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
  waitpid(child, 0, 0);
  printf("constructor %d, threads %d %d %d %d\n", early, sums[0], sums[1], sums[2], sums[3]);
  exit(0);
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "crash")) raise(SIGSEGV);
  if (!strcmp(argv[1], "kill")) raise(SIGKILL);
  if (!strcmp(argv[1], "everywhere")) everywhere();
  int input = 0;
  scanf("%d", &input);
  for (int i = 0; i < argc; i++) printf("%s|", argv[i]);
  printf("%d fd=%d\n", twice(input), open("/dev/null", O_RDONLY));
  fputs("complaint\n", stderr);
  return 7;
}
