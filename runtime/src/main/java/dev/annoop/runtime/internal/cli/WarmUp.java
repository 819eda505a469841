package dev.annoop.runtime.internal.cli;

import dev.annoop.runtime.internal.files.Futures;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.security.GeneralSecurityException;
import javax.crypto.KeyGenerator;
import org.apache.hadoop.conf.Configuration;

/**
 * Starts parts of the JDK on an idle core, while the client is still planning. Hadoop needs them to
 * submit a job.
 */
final class WarmUp {
  private WarmUp() {}

  static void start() {
    if (Runtime.getRuntime().availableProcessors() > 1) {
      Futures.daemon(WarmUp::run).start();
    }
  }

  private static void run() {
    try {
      ManagementFactory.getPlatformMBeanServer();
      KeyGenerator.getInstance("HmacSHA1").generateKey();
      new Configuration(false).writeXml(new StringWriter());
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      // The job will meet the same, if it matters.
    }
  }
}
