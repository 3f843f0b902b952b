package io.ringsql.driver.logging;

import java.util.logging.LogManager;
import java.util.logging.Logger;
import org.slf4j.ILoggerFactory;
import org.slf4j.jul.JULServiceProvider;

/**
 * Sends all that the single jar logs to {@code java.util.logging}, under {@code io.ringsql}. The
 * root logger prints, so records stop short of it unless the logging configuration says otherwise.
 */
public final class QuietLogging extends JULServiceProvider {
  /** Held here, because a logger that is garbage collected forgets its settings. */
  private static final Logger PARENT = Logger.getLogger("io.ringsql");

  @Override
  public void initialize() {
    super.initialize();
    String asked = LogManager.getLogManager().getProperty("io.ringsql.useParentHandlers");
    PARENT.setUseParentHandlers(Boolean.parseBoolean(asked));
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    ILoggerFactory loggers = super.getLoggerFactory();
    return name ->
        loggers.getLogger(name.startsWith("io.ringsql.") ? name : "io.ringsql.shaded." + name);
  }
}
