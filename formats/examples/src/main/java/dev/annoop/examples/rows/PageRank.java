package dev.annoop.examples.rows;

import dev.annoop.CombineSmallFiles;
import dev.annoop.InputRows;
import dev.annoop.MapReduceJob;
import dev.annoop.Param;
import dev.annoop.Row;
import dev.annoop.RowFormat;
import dev.annoop.Step;
import dev.annoop.TotalOrder;
import dev.annoop.Workflow;
import dev.annoop.runtime.Flow;
import dev.annoop.runtime.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/** Ranks the pages of a graph, given as CSV with the columns from and to. The mean rank is 1. */
@Workflow(description = "Ranks linked pages, round after round until the ranks settle.")
class PageRank {
  private static final double DAMPING = 0.85;

  /** Counters hold whole numbers. */
  private static final double UNIT = 1e-9;

  enum Stat {
    MOVED,
    STRANDED_RANK
  }

  @Row
  record Link(String from, String to) {}

  /** A page, or a share of rank on its way to one. */
  @Row
  record Page(double rank, List<String> links, boolean isShare) {}

  @Param(description = "Stop after so many rounds.")
  int maxRounds = 50;

  @Param(description = "Stop once no rank moves further in a round.")
  double tolerance = 0.01;

  void run(Flow flow) {
    Records<String, Page> graph = flow.run(new LinksDriver(), flow.input());
    for (int round = 0; round < maxRounds; round++) {
      double stranded = graph.counter(Stat.STRANDED_RANK) * UNIT / Math.max(1, graph.count());
      Records<String, Page> last = graph;
      graph = flow.run(new SpreadDriver().withStranded(stranded).withTolerance(tolerance), last);
      last.discard();
      if (graph.counter(Stat.MOVED) == 0) {
        break;
      }
    }
    flow.finish(new RanksDriver(), graph);
  }

  /** The rank of a page without links goes to all pages alike. */
  private static void write(String name, Page page, TaskInputOutputContext<?, ?, String, Page> task)
      throws IOException, InterruptedException {
    if (page.links().isEmpty()) {
      task.getCounter(Stat.STRANDED_RANK).increment(Math.round(page.rank() / UNIT));
    }
    task.write(name, page);
  }

  @CombineSmallFiles
  @InputRows(RowFormat.CSV)
  @MapReduceJob(description = "The first step of page-rank.")
  static class LinksMapper extends Mapper<NullWritable, Link, String, String> {
    @Override
    protected void map(NullWritable none, Link link, Context context)
        throws IOException, InterruptedException {
      context.write(link.from(), link.to());
      context.write(link.to(), null);
    }
  }

  static class LinksReducer extends Reducer<String, String, String, Page> {
    @Override
    protected void reduce(String name, Iterable<String> targets, Context context)
        throws IOException, InterruptedException {
      List<String> links = new ArrayList<>();
      targets.forEach(links::add);
      links.removeIf(Objects::isNull);
      write(name, new Page(1, links, false), context);
    }
  }

  @Step
  static class SpreadMapper extends Mapper<String, Page, String, Page> {
    @Override
    protected void map(String name, Page page, Context context)
        throws IOException, InterruptedException {
      context.write(name, page);
      for (String link : page.links()) {
        context.write(link, new Page(page.rank() / page.links().size(), List.of(), true));
      }
    }
  }

  static class SpreadReducer extends Reducer<String, Page, String, Page> {
    @Param double stranded;
    @Param double tolerance;

    @Override
    protected void reduce(String name, Iterable<Page> values, Context context)
        throws IOException, InterruptedException {
      Page before = new Page(0, List.of(), false);
      double received = stranded;
      for (Page value : values) {
        if (value.isShare()) {
          received += value.rank();
        } else {
          before = value;
        }
      }
      double rank = 1 - DAMPING + DAMPING * received;
      if (Math.abs(rank - before.rank()) > tolerance) {
        context.getCounter(Stat.MOVED).increment(1);
      }
      write(name, new Page(rank, before.links(), false), context);
    }
  }

  @Step
  @TotalOrder(descending = true)
  static class RanksMapper extends Mapper<String, Page, Double, String> {
    @Override
    protected void map(String name, Page page, Context context)
        throws IOException, InterruptedException {
      context.write(page.rank(), name);
    }
  }
}
