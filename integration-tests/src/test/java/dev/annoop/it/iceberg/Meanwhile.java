package dev.annoop.it.iceberg;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.mapreduce.Mapper;

/**
 * Passes its rows on, and lets something else happen once, after its run has looked at its tables.
 */
public class Meanwhile extends Mapper<Object, Object, Object, Object> {
  static volatile Callable<?> work;

  @Override
  protected void cleanup(Context context) throws IOException {
    happen();
  }

  /** The local disk, on which it happens when a tool begins to write rows. */
  public static class Disk extends LocalFileSystem {
    static Configuration conf() {
      Configuration conf = new Configuration();
      conf.setClass("fs.file.impl", Disk.class, FileSystem.class);
      conf.setBoolean("fs.file.impl.disable.cache", true);
      return conf;
    }

    @Override
    public FSDataOutputStream create(org.apache.hadoop.fs.Path file, boolean overwrite, int buffer)
        throws IOException {
      if (file.getName().endsWith(".parquet")) {
        happen();
      }
      return super.create(file, overwrite, buffer);
    }
  }

  private static void happen() throws IOException {
    Callable<?> once = work;
    work = null;
    try {
      if (once != null) {
        CompletableFuture<Object> done = new CompletableFuture<>();
        Thread other =
            new Thread(
                () -> {
                  try {
                    done.complete(once.call());
                  } catch (Exception e) {
                    done.completeExceptionally(e);
                  }
                });
        other.setContextClassLoader(Meanwhile.class.getClassLoader());
        other.start();
        done.get();
      }
    } catch (ExecutionException | InterruptedException e) {
      throw new IOException(e);
    }
  }
}
