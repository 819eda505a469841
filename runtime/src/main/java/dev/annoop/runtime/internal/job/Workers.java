package dev.annoop.runtime.internal.job;

import dev.annoop.runtime.internal.hadoop.JavaSerializer;
import dev.annoop.runtime.internal.hadoop.isolate.IsolatingLoader;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;

/** A class loader for each thread of the local runner. Reducers reuse those of the mappers. */
final class Workers implements Closeable {
  private final TaskPlan plan;
  private final List<IsolatingLoader> loaders = new ArrayList<>();
  private final Map<TaskType, List<Thread>> threads = new EnumMap<>(TaskType.class);
  private final Map<ClassLoader, TaskPlan> plans = new ConcurrentHashMap<>();

  Workers(TaskPlan plan) {
    this.plan = plan;
  }

  /** Called on a task's thread, before any of the user's classes is looked up for it. */
  synchronized void assign(TaskAttemptContext task) throws IOException {
    Thread thread = Thread.currentThread();
    List<Thread> known =
        threads.computeIfAbsent(task.getTaskAttemptID().getTaskType(), type -> new ArrayList<>());
    if (!known.contains(thread)) {
      known.add(thread);
    }
    if (known.size() > loaders.size()) {
      IsolatingLoader loader = new IsolatingLoader(thread.getContextClassLoader());
      loaders.add(loader);
      plans.put(loader, JavaSerializer.unpack(JavaSerializer.pack(plan), TaskPlan.class, loader));
    }
    ClassLoader loader = loaders.get(known.indexOf(thread));
    thread.setContextClassLoader(loader);
    task.getConfiguration().setClassLoader(loader);
  }

  /** The plan, with the classes that this loader has. */
  TaskPlan plan(ClassLoader loader) {
    return plans.getOrDefault(loader, plan);
  }

  @Override
  public synchronized void close() {
    loaders.forEach(IsolatingLoader::close);
  }
}
