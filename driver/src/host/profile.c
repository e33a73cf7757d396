// The runtime of a profiling run. It counts blocks, and ends the run before the program does anything
// that could be seen outside it. This keeps an honest program from acting twice; it is no sandbox.
// The build defines WEFT_SOCKET, WEFT_BLOCKS, WEFT_WORK and WEFT_HAS_STDIN. `profile.rs` reads the report.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#if defined __x86_64__
#define ARCH AUDIT_ARCH_X86_64
#define REGISTER(name) (*(long *)&machine->gregs[REG_##name])
#define ARGUMENTS REGISTER(RDI), REGISTER(RSI), REGISTER(RDX), REGISTER(R10), REGISTER(R8)
#define RESULT REGISTER(RAX)
#else
#define ARCH AUDIT_ARCH_AARCH64
#define REGISTER(number) (*(long *)&machine->regs[number])
#define ARGUMENTS REGISTER(0), REGISTER(1), REGISTER(2), REGISTER(3), REGISTER(4)
#define RESULT REGISTER(0)
#endif

enum ending { FINISHED, TOO_LONG, READ_INPUT, ACTED, NO_FILTER };

// As the sixth argument of a system call, this takes it through the filter.
#define APPROVED 0x57656674
// Only for a program that spins inside a library, where nothing is counted.
#define CPU_SECONDS 20
// About what a trapped system call costs, so that a loop around one also ends soon.
#define CALL_CYCLES 4096

static struct { uint64_t ending, counts[WEFT_BLOCKS]; } report;
static uint64_t work;
// The descriptors whose position no other process shares.
static char is_own[WEFT_SOCKET] = {WEFT_HAS_STDIN, 1, 1};

static long perform(long number, const long a[5]) {
  int saved_errno = errno;
  long result = syscall(number, a[0], a[1], a[2], a[3], a[4], (long)APPROVED);
  if (result == -1) result = -errno;
  errno = saved_errno;
  return result;
}

static _Noreturn void end(enum ending ending) {
  report.ending = ending;
  for (long done = 0, sent; done < (long)sizeof report; done += sent) {
    sent = perform(SYS_write, (long[5]){WEFT_SOCKET, (long)&report + done, sizeof report - done});
    if (sent <= 0) break;
  }
  for (;;) perform(SYS_exit_group, (long[5]){0});
}

static void spend(uint32_t cycles) {
  if ((work += cycles) > WEFT_WORK) end(TOO_LONG);
}

void __weft_count(uint32_t block, uint32_t cycles) {
  report.counts[block]++;
  spend(cycles);
}

static void on_time_limit(int signal) { end(TOO_LONG); }

// To open a pipe or a device may take its data, so only files and folders are opened.
static long open_to_read(long folder, long path, long flags) {
  if ((flags & O_ACCMODE) != O_RDONLY || flags & (O_CREAT | O_TRUNC)) end(ACTED);
  struct stat status;
  long result = perform(SYS_newfstatat, (long[5]){folder, path, (long)&status});
  if (result < 0) return result;
  if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) end(READ_INPUT);
  result = perform(SYS_openat, (long[5]){folder, path, flags});
  if (result >= 0 && result < WEFT_SOCKET) is_own[result] = 1;
  return result;
}

static long serve(long number, const long a[5]) {
  int has_own_file = (unsigned)a[0] < WEFT_SOCKET && is_own[(unsigned)a[0]];
  switch (number) {
    case SYS_exit: case SYS_exit_group: end(FINISHED);
    case SYS_openat: return open_to_read(a[0], a[1], a[2]);
#ifdef SYS_open
    case SYS_open: return open_to_read(AT_FDCWD, a[0], a[1]);
    case SYS_stat: case SYS_lstat: case SYS_access: case SYS_readlink: case SYS_time: break;
#endif
    case SYS_read: case SYS_readv: case SYS_pread64: case SYS_lseek: case SYS_getdents64:
      if (!has_own_file) end(READ_INPUT);
      break;
    // Of its own files, only those on /dev/null are open for writing.
    case SYS_write: case SYS_writev:
      if (!has_own_file) end(ACTED);
      break;
    case SYS_ioctl:
      if (!has_own_file) end(READ_INPUT);
      return -ENOTTY;
    case SYS_close:
      if ((int)a[0] == WEFT_SOCKET) return -EBADF;
      break;
    case SYS_futex:
      if ((a[1] & FUTEX_CMD_MASK) != FUTEX_WAKE) end(ACTED);
      break;
    case SYS_rt_sigaction:
      if ((int)a[0] == SIGSYS) end(ACTED);
      break;
    case SYS_prlimit64:
      if (a[2]) end(ACTED);
      break;
    case SYS_brk: case SYS_munmap: case SYS_mremap: case SYS_mprotect: case SYS_madvise:
    case SYS_fstat: case SYS_newfstatat: case SYS_statx: case SYS_faccessat: case SYS_getcwd:
    case SYS_clock_gettime: case SYS_clock_getres: case SYS_gettimeofday: case SYS_times:
    case SYS_getrusage: case SYS_getrandom: case SYS_getpid: case SYS_gettid: case SYS_uname:
    case SYS_sysinfo: case SYS_sched_getaffinity: break;
    default: end(ACTED);
  }
  return perform(number, a);
}

static void on_system_call(int signal, siginfo_t *call, void *context) {
  mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
  if (call->si_arch != ARCH) end(ACTED);
  spend(CALL_CYCLES);
  RESULT = serve(call->si_syscall, (long[5]){ARGUMENTS});
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define TRAP BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)
#define IF_EQUAL(value, then) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), then
#define UNLESS_EQUAL(value, then) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 1, 0), then

static void start(void) {
  struct sock_filter rules[] = {
      LOAD(arch), UNLESS_EQUAL(ARCH, TRAP),
      LOAD(args[5]), IF_EQUAL(APPROVED, ALLOW),
      // A handler cannot make these calls on the program's behalf.
      LOAD(nr), IF_EQUAL(SYS_rt_sigreturn, ALLOW), IF_EQUAL(SYS_rt_sigprocmask, ALLOW),
      UNLESS_EQUAL(SYS_mmap, TRAP),
      LOAD(args[3]), BPF_STMT(BPF_ALU | BPF_AND | BPF_K, MAP_SHARED | MAP_ANONYMOUS),
      IF_EQUAL(MAP_SHARED, TRAP), ALLOW,
  };
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  struct sigaction action = {.sa_sigaction = on_system_call, .sa_flags = SA_SIGINFO};
  setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS + 1});
  signal(SIGXCPU, on_time_limit);
  // A crash must leave no core file.
  if (prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) || sigaction(SIGSYS, &action, 0) ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
    end(NO_FILTER);
}

// Runs before any constructor, those of shared libraries too.
__attribute__((used, section(".preinit_array"))) static void (*const first)(void) = start;
