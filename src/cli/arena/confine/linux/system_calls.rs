//! The system calls that a bot may make.
//!
//! Landlock lets a process change the mode of any file, use any socket but TCP, and on most kernels
//! signal others. So only the calls that runtimes need are allowed. One left out is `setsid`, which
//! keeps all of a bot's processes in the group that is ended with it.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::cli::common::Failure;

#[rustfmt::skip]
const HARMLESS: &[&[c_long]] = &[
    // These use files, as far as Landlock allows.
    &[SYS_openat, SYS_close, SYS_close_range, SYS_read, SYS_readv, SYS_pread64, SYS_preadv,
      SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev, SYS_lseek, SYS_fstat, SYS_newfstatat,
      SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
      SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2,
      SYS_linkat, SYS_symlinkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock, SYS_umask,
      SYS_renameat, SYS_dup, SYS_dup3, SYS_pipe2],
    // These use a socket that is open already, or wait for one.
    &[SYS_connect, SYS_shutdown, SYS_recvfrom, SYS_recvmsg, SYS_getsockname, SYS_getpeername,
      SYS_getsockopt, SYS_setsockopt, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl,
      SYS_epoll_pwait, SYS_eventfd2],
    // These manage its memory.
    &[SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync,
      SYS_membarrier],
    // These start and end its own threads and processes.
    &[SYS_clone, SYS_clone3, SYS_execve, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group, SYS_futex,
      SYS_set_tid_address, SYS_set_robust_list, SYS_sched_yield, SYS_prctl],
    // These tell the time, and handle its own signals.
    &[SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep,
      SYS_times, SYS_getitimer, SYS_setitimer, SYS_timerfd_create, SYS_timerfd_settime,
      SYS_timer_create, SYS_timer_settime, SYS_timer_delete, SYS_rt_sigaction, SYS_rt_sigprocmask,
      SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack,
      SYS_restart_syscall],
    // These only ask.
    &[SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getuid, SYS_geteuid, SYS_getgid,
      SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getrusage,
      SYS_getpriority, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
      SYS_sched_get_priority_min, SYS_sched_get_priority_max, SYS_getcpu, SYS_uname, SYS_sysinfo,
      SYS_getrandom],
    // These are older forms of the calls above.
    #[cfg(target_arch = "x86_64")]
    &[SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir,
      SYS_unlink, SYS_rename, SYS_link, SYS_symlink, SYS_dup2, SYS_pipe, SYS_poll,
      SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_fork, SYS_vfork, SYS_arch_prctl, SYS_time,
      SYS_alarm, SYS_pause, SYS_getpgrp, SYS_getrlimit],
];

/// The bits of a socket's type that are not flags.
const SOCKET_KIND: u64 = 0xf;
/// Like `F_SETOWN`, these three requests choose a process for the kernel to signal.
const F_SETOWN_EX: c_int = 15;
const FIOSETOWN: c_int = 0x8901;
const SIOCSPGRP: c_int = 0x8902;

/// Any other call then fails as if the kernel lacked it, which libraries know how to survive.
pub fn filter() -> Result<(), Failure> {
    let mut rules: BTreeMap<_, _> =
        HARMLESS.concat().into_iter().map(|call| (call, Vec::new())).collect();
    for (call, conditions) in allowed_in_part() {
        rules.entry(call).or_default().push(rule(conditions)?);
    }
    let (refuse, machine) =
        (SeccompAction::Errno(ENOSYS as u32), std::env::consts::ARCH.try_into()?);
    let filter = SeccompFilter::new(rules, refuse, SeccompAction::Allow, machine)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

/// The place of an argument, a comparison, and the value with which it is compared.
type Condition = (u8, SeccompCmpOp, c_int);

/// A call is allowed if all the conditions of one of its rows hold.
fn allowed_in_part() -> Vec<(c_long, Vec<Condition>)> {
    let own_id = std::process::id() as c_int;
    let is_none_of = |requests: &[c_int]| requests.iter().map(|it| (1, Ne, *it)).collect();
    // A fast open would connect without asking Landlock.
    let no_fast_open = |place| vec![(place, MaskedEq(MSG_FASTOPEN as u64), 0)];
    let mut rows = vec![
        (SYS_kill, vec![(0, Eq, own_id)]),
        (SYS_tkill, vec![(0, Eq, own_id)]),
        (SYS_tgkill, vec![(0, Eq, own_id)]),
        (SYS_prlimit64, vec![(0, Eq, 0)]),
        (SYS_fcntl, is_none_of(&[F_SETOWN, F_SETOWN_EX])),
        (SYS_ioctl, is_none_of(&[FIOSETOWN, SIOCSPGRP])),
        (SYS_sendto, no_fast_open(3)),
        (SYS_sendmsg, no_fast_open(2)),
    ];
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        rows.push((SYS_socketpair, vec![(0, Eq, AF_UNIX), (1, MaskedEq(SOCKET_KIND), kind)]));
    }
    for family in [AF_INET, AF_INET6] {
        for protocol in [0, IPPROTO_TCP] {
            let is_stream = (1, MaskedEq(SOCKET_KIND), SOCK_STREAM);
            rows.push((SYS_socket, vec![(0, Eq, family), is_stream, (2, Eq, protocol)]));
        }
    }
    rows
}

fn rule(conditions: Vec<Condition>) -> Result<SeccompRule, BackendError> {
    let condition = |(place, comparison, value): Condition| {
        SeccompCondition::new(place, SeccompCmpArgLen::Dword, comparison, value as u64)
    };
    SeccompRule::new(conditions.into_iter().map(condition).collect::<Result<_, _>>()?)
}
