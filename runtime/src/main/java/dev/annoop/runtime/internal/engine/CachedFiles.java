package dev.annoop.runtime.internal.engine;

import dev.annoop.runtime.internal.spi.Refusal;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** The files that Hadoop's own options and keys have it ship to tasks. */
public final class CachedFiles {
  private CachedFiles() {}

  /** Returns the files by the name under which tasks open them. */
  public static Map<String, Path> of(Configuration conf) throws IOException {
    Map<String, Path> linked = new HashMap<>();
    for (String key :
        Arrays.asList(
            "tmpfiles", "tmparchives", MRJobConfig.CACHE_FILES, MRJobConfig.CACHE_ARCHIVES)) {
      for (String file : conf.getStringCollection(key)) {
        try {
          URI uri = new URI(file);
          Path path = new Path(uri.getScheme(), uri.getAuthority(), uri.getPath());
          linked.put(
              uri.getFragment() != null ? uri.getFragment() : path.getName(),
              path.getFileSystem(conf).makeQualified(path));
        } catch (URISyntaxException e) {
          throw new Refusal(
              "Hadoop cannot ship '"
                  + file
                  + "' under that name. Rename it, or use a @CacheFile field.",
              e);
        }
      }
    }
    return linked;
  }
}
