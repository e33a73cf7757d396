// The host's side of a launch. `link.rs` is the other side, and describes the protocol.
// The build defines WEFT_SOCKET, WEFT_PAGE and WEFT_FAILURE.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum request { FETCH, PROBE, WRITE_BACK, RETURN };

// In shared memory, so that forked processes take turns as threads do.
static pthread_mutex_t *turn;
static const char zeros[WEFT_PAGE];

static _Noreturn void fail(void) {
  static const char message[] = "error: the program lost its connection to weftc; did it close a file that it had not opened?\n";
  (void)!write(STDERR_FILENO, message, sizeof message - 1);
  _exit(WEFT_FAILURE);
}

// Gives the number of bytes left unsent because the system could not read them.
static size_t send_bytes(const void *data, size_t size) {
  while (size) {
    ssize_t sent = send(WEFT_SOCKET, data, size, MSG_NOSIGNAL);
    if (sent < 0 && errno == EFAULT) break;
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) fail();
    data = (const char *)data + sent;
    size -= sent;
  }
  return size;
}

// Gives the number of bytes not received because the system could not write them.
static size_t receive_bytes(void *data, size_t size) {
  while (size) {
    ssize_t received = recv(WEFT_SOCKET, data, size, 0);
    if (received < 0 && errno == EFAULT) break;
    if (received < 0 && errno == EINTR) continue;
    if (received <= 0) fail();
    data = (char *)data + received;
    size -= received;
  }
  return size;
}

static void fetch(const char *page) {
  size_t missing = send_bytes(page, WEFT_PAGE);
  send_bytes(zeros, missing);
  send_bytes(&(char){!missing}, 1);
}

static void probe(char *address) {
  char writable = !receive_bytes(address, 1), unread;
  if (!writable) recv(WEFT_SOCKET, &unread, 1, MSG_DONTWAIT);
  send_bytes(&writable, 1);
}

// Other threads may own the bytes that the kernel did not write.
static void write_back(volatile char *page) {
  static struct { char bytes[WEFT_PAGE], written[WEFT_PAGE]; } update;
  receive_bytes(&update, sizeof update);
  for (int i = 0; i < WEFT_PAGE; i++)
    if (update.written[i]) page[i] = update.bytes[i];
}

// `frame` brings the kernel's arguments and the addresses of its globals, and takes its result.
void __weft_launch(uint64_t kernel, void *frame, uint64_t size) {
  int saved_errno = errno;
  // A handler that launched a kernel now would wait for this thread's own turn.
  sigset_t all, saved_mask;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &saved_mask);
  // It fails if another process died in the middle of its launch.
  if (pthread_mutex_lock(turn)) fail();
  send_bytes(&kernel, sizeof kernel);
  send_bytes(frame, size);
  struct { uint64_t kind; char *address; } request;
  do {
    receive_bytes(&request, sizeof request);
    switch (request.kind) {
      case FETCH: fetch(request.address); break;
      case PROBE: probe(request.address); break;
      case WRITE_BACK: write_back(request.address); break;
      case RETURN: receive_bytes(frame, size); break;
    }
  } while (request.kind != RETURN);
  pthread_mutex_unlock(turn);
  pthread_sigmask(SIG_SETMASK, &saved_mask, 0);
  errno = saved_errno;
}

static void *new_pages(size_t size, int sharing) {
  void *pages = mmap(0, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) fail();
  return pages;
}

// Runs before the program's own constructors, which may launch kernels.
__attribute__((constructor(100))) static void start(void) {
  fcntl(WEFT_SOCKET, F_SETFD, FD_CLOEXEC);
  pthread_mutexattr_t shared;
  pthread_mutexattr_init(&shared);
  pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&shared, PTHREAD_MUTEX_ROBUST);
  turn = new_pages(sizeof *turn, MAP_SHARED);
  pthread_mutex_init(turn, &shared);
}

int __real_main(int, char **, char **);

// The low bits of an address choose its bank. Only on the first stack do they depend on the
// environment and on chance, so `main` gets an aligned frame and an aligned copy of its arguments.
int __wrap_main(int argc, char **argv, char **environment) {
  size_t size = (argc + 1) * sizeof *argv;
  for (int i = 0; i < argc; i++) size += strlen(argv[i]) + 1;
  char **copy = new_pages(size, MAP_PRIVATE), *text = (char *)(copy + argc + 1);
  for (int i = 0; i < argc; i++) text = stpcpy(copy[i] = text, argv[i]) + 1;

  _Alignas(WEFT_PAGE) volatile int status;
  status = __real_main(argc, copy, environment);
  return status;
}
