package dev.annoop.runtime.internal.task;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.BadRecordException;
import dev.annoop.runtime.internal.hadoop.mapred.Mapred;
import dev.annoop.runtime.internal.spi.Classes;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import org.apache.hadoop.mapreduce.Mapper;

/** {@code Mapper.run}, but going on after a {@link BadRecordException}. */
final class SkippingLoop {

  private static final MethodHandle SETUP = handle("setup", Mapper.Context.class);
  private static final MethodHandle MAP =
      handle("map", Object.class, Object.class, Mapper.Context.class);
  private static final MethodHandle CLEANUP = handle("cleanup", Mapper.Context.class);

  private static final ClassValue<Boolean> HAS_OWN_LOOP =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return requireNonNull(Classes.method(type, "run", Mapper.Context.class))
                  .getDeclaringClass()
              != Mapper.class;
        }
      };

  private SkippingLoop() {}

  private static MethodHandle handle(String name, Class<?>... parameters) {
    Method method = requireNonNull(Classes.method(Mapper.class, name, parameters));
    method.setAccessible(true);
    try {
      return MethodHandles.lookup().unreflect(method);
    } catch (IllegalAccessException e) {
      throw new LinkageError(name, e);
    }
  }

  static void run(
      Mapper<Object, Object, Object, Object> mapper,
      Mapper<Object, Object, Object, Object>.Context context,
      Mapred.Rejections rejections)
      throws IOException, InterruptedException {
    if (Mapred.runSkipping(mapper, context, rejections)) {
      return;
    }
    if (HAS_OWN_LOOP.get(mapper.getClass())) {
      try {
        mapper.run(context);
      } catch (BadRecordException e) {
        throw new IOException(
            "The record cannot be skipped, since the mapper has a run() of its own that it has"
                + " left.",
            e);
      }
    } else {
      try {
        loop(mapper, context, rejections);
      } catch (IOException | InterruptedException | RuntimeException | Error e) {
        throw e;
      } catch (Throwable undeclared) {
        throw new IOException(undeclared);
      }
    }
  }

  private static void loop(
      Mapper<?, ?, ?, ?> mapper, Mapper<?, ?, ?, ?>.Context context, Mapred.Rejections rejections)
      throws Throwable {
    SETUP.invoke(mapper, context);
    try {
      while (context.nextKeyValue()) {
        try {
          MAP.invoke(mapper, context.getCurrentKey(), context.getCurrentValue(), context);
        } catch (BadRecordException e) {
          rejections.rejected(e);
        }
      }
    } finally {
      CLEANUP.invoke(mapper, context);
    }
  }
}
