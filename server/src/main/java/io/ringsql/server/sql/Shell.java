package io.ringsql.server.sql;

import io.ringsql.driver.RingDriver;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneOffset;
import java.util.TimeZone;
import org.jline.reader.History;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultParser;
import sqlline.SqlLine;

/** The interactive shell, which is SQLLine. */
public final class Shell {
  private Shell() {}

  /** Returns whether a person is at the keyboard and the screen. */
  @SuppressWarnings("SystemConsoleNull") // The property rules out what that check warns of.
  public static boolean isAtTerminal() {
    // JDK 22 to 24 otherwise give a console even when there is no terminal.
    System.setProperty("jdk.console", "java.base");
    return System.console() != null;
  }

  /** Returns when the user leaves the shell. */
  public static void run(String url) throws IOException {
    // SQLLine prints a timestamp in the default zone, and RingSQL's literals are in UTC.
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    String[] arguments = {
      "-ac",
      ShellSettings.class.getName(),
      "-d",
      RingDriver.class.getName(),
      "-u",
      url,
      "-n",
      "",
      "-p",
      ""
    };
    new StandardQuoting().begin(arguments, null, /* saveHistory= */ true);
  }

  /** In SQL a backslash escapes nothing, so the quote after one still ends its text. */
  private static final class StandardQuoting extends SqlLine {
    @Override
    public LineReader getConsoleReader(InputStream input, History history) throws IOException {
      LineReader reader = super.getConsoleReader(input, history);
      ((DefaultParser) reader.getParser()).setEscapeChars(new char[0]);
      return reader;
    }
  }
}
