package dev.annoop.runtime.internal.request;

import dev.annoop.runtime.internal.engine.CachedFiles;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.hadoop.Internals;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Refusal;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;

/** Hadoop's generic options, which its own parser takes only once each and only up front. */
public final class HadoopOptions {

  /** What Hadoop records as the source of a {@code -D} value. */
  private static final String FROM_COMMAND_LINE = "from command line";

  private final Map<String, String> definitions = new LinkedHashMap<>();
  private final List<Path> files = new ArrayList<>();

  /** Applies the options to {@code conf}. */
  public HadoopOptions(Request request, Configuration conf) throws IOException {
    // ToolRunner may have taken some already.
    for (Map.Entry<String, String> entry : conf) {
      String[] sources = conf.getPropertySources(entry.getKey());
      if (sources != null && Arrays.asList(sources).contains(FROM_COMMAND_LINE)) {
        definitions.put(entry.getKey(), entry.getValue());
      }
    }
    for (String definition : request.all("-D")) {
      int equals = definition.indexOf('=');
      if (equals < 1) {
        throw new Refusal("-D takes KEY=VALUE, but got '" + definition + "'.");
      }
      definitions.put(definition.substring(0, equals), definition.substring(equals + 1));
    }
    for (String typed : request.all("-conf")) {
      File file =
          UserPaths.isLocal(typed) ? new File(new Path(typed).toUri().getPath()) : new File(typed);
      if (!file.isFile()) {
        throw new Refusal("The -conf file " + typed + " does not exist.");
      }
      conf.addResource(file.toURI().toURL());
      files.add(UserPaths.fromFile(file));
    }
    define(conf);

    List<String> generic = new ArrayList<>();
    for (String name : Arrays.asList("-fs", "-jt")) {
      List<String> values = request.all(name);
      if (!values.isEmpty()) {
        Collections.addAll(generic, name, values.get(values.size() - 1));
      }
    }
    merge("-files", "tmpfiles", request, conf, generic);
    merge("-archives", "tmparchives", request, conf, generic);
    merge("-libjars", "tmpjars", request, conf, generic);
    if (!generic.isEmpty()) {
      try {
        Internals.applyGenericOptions(conf, generic);
      } catch (FileNotFoundException | IllegalArgumentException e) {
        throw new Refusal("Cannot use " + String.join(" ", generic) + ": " + e.getMessage(), e);
      }
    }
    conf.setBoolean(Job.USED_GENERIC_PARSER, true);
  }

  private void merge(
      String name, String key, Request request, Configuration conf, List<String> generic) {
    if (!request.all(name).isEmpty()) {
      Set<String> all = new LinkedHashSet<>(conf.getStringCollection(key));
      all.addAll(request.all(name));
      Collections.addAll(generic, name, String.join(",", all));
      definitions.remove(key);
    }
  }

  /** The site's settings with these options, for a run that is no job of its own. */
  public static Configuration applied(Request request, Configuration site) throws IOException {
    Configuration conf = Classes.copy(site);
    new HadoopOptions(request, conf).define(conf);
    return conf;
  }

  /** Sets the {@code -D} values, again after anything that they must win over. */
  public void define(Configuration conf) {
    definitions.forEach((key, value) -> conf.set(key, value, FROM_COMMAND_LINE));
  }

  /** The files that the options and the job's cache settings name. */
  public List<Path> filesRead(Job job) throws IOException {
    Configuration conf = job.getConfiguration();
    List<Path> all = new ArrayList<>(files);
    all.addAll(CachedFiles.of(conf).values());
    for (String jar : conf.getStringCollection("tmpjars")) {
      all.add(UserPaths.qualify(jar, conf));
    }
    if (job.getJar() != null) {
      all.add(UserPaths.qualifyLocally(job.getJar(), conf));
    }
    return all;
  }
}
