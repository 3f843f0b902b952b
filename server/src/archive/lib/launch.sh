# How Java is found and started. The archive's launcher and the checkout's both read this file.

fail() {
  printf 'ringsql: %s\n' "$1" >&2
  exit 1
}

# Sets java to the program, and java_release to its feature release, such as 17.
find_java() {
  if [ -n "${JAVA_HOME:-}" ]; then
    java=$JAVA_HOME/bin/java
    [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java"
  else
    java=$(command -v java) || fail "Java 17 or later is needed: put java on the PATH, or set JAVA_HOME"
  fi
  java_banner=$("$java" -version 2>&1) || fail "$java does not start: $java_banner"
  # Java 8 calls itself 1.8.
  java_release=$(printf '%s\n' "$java_banner" | sed -nE 's/^[a-z]+ version "(1\.)?([0-9]+).*/\2/p')
  [ -n "$java_release" ] || fail "cannot tell the version of $java from: $java_banner"
  [ "$java_release" -ge 17 ] ||
    fail "Java 17 or later is needed, but $java is Java $java_release: set JAVA_HOME to a newer one"
}

# launch CLASS_PATH ARGUMENT...: becomes the JVM, so that signals reach it. Follows find_java.
launch() {
  # In the C locale, Java cannot read an argument or a file name that is not ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX) export LC_ALL=C.UTF-8 ;;
  esac

  # RocksDB loads native code, and Netty and Protobuf use sun.misc.Unsafe. Java 24 warns of both.
  permissions=
  if [ "$java_release" -ge 24 ]; then
    permissions='--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow'
  fi

  class_path=$1
  shift
  # The options are split at blanks, but are not file patterns.
  set -f
  exec "$java" $permissions ${JAVA_OPTS:-} -cp "$class_path" io.ringsql.server.command.Main "$@"
}
