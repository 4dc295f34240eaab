AC_PREREQ([2.69])
AC_INIT([cudaenv], [0.1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_SYS_LARGEFILE
AC_SEARCH_LIBS([dlopen], [dl])

dnl The launcher links only libyaml, so that it starts quickly.
PKG_CHECK_MODULES([YAML], [yaml-0.1])
PKG_CHECK_MODULES([HEAVY], [libcurl >= 7.68 libarchive >= 3.3.3 libcrypto jansson >= 2.11
                            liblzma libxxhash >= 0.8])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
