package dev.annoop.it;

/** A table on HDFS and YARN keeps each row once, though clients and masters are killed. */
@Tag("faults")
class TableIT {
 @TempDir Path dir;

 private MiniCluster cluster;
 private final List<String> landed = new ArrayList<>();

 private void land(int day) throws IOException {
  landed.add("2027-01-0" + day + "\t/" + landed.size());
  cluster.write("/kept/landing/" + landed.size(), "2027-01-0" + day + "T08:00:00Z 200 /" + (landed.size() - 1) + "\n");
 }

 private Command ingest(Object... options) throws IOException { return cluster.hadoopJar(dir, dir.resolve("test-jobs.jar"), "daily", List.of(options), "--only-new", "/kept/landing", "/kept/table"); }

 private Command compact(Object... options) throws IOException { return cluster.hadoopJar(dir, dir.resolve("tools/test-jobs.jar"), "compact", List.of(options), "/kept/table"); }

 private static List<String> masterDiesAt(String step) { return List.of("-Dfs.hdfs.impl=dev.annoop.testjobs.DyingHdfs", "-Dfs.hdfs.impl.disable.cache=true", "-Ddie.at=" + step, "-Dmapreduce.am.max-attempts=1"); }

 /** Returns how many files the table has. */
 private int check() throws Exception {
  Path copy = Files.createTempDirectory(dir, "copy");
  cluster.fs().copyToLocalFile(false, new org.apache.hadoop.fs.Path("/kept/table"), new org.apache.hadoop.fs.Path(copy.toUri()), true);
  String files = "'" + copy + "/table/day=*/*.parquet'";
  try (DuckDb duck = new DuckDb()) {
   assertThat(duck.run("SELECT day, path FROM " + files)).containsExactlyInAnyOrderElementsOf(landed);
   return duck.run("FROM glob(" + files + ")").size();
  }
 }

 @Test void eachRowIsThereOnceAfterTheNextRun() throws Exception {
  cluster = MiniCluster.shared();
  Project.jarWithTestJobs(Project.FORMATS_JAR, dir);
  Project.jarWithTestJobs(Project.module("tools"), Files.createDirectory(dir.resolve("tools")));
  land(1);
  try (OutputStream open = cluster.fs().create(new org.apache.hadoop.fs.Path("/kept/landing/open"))) {
   assertThat(ingest().await().succeeded().err()).contains("still open");
   open.write("no line of a log\n".getBytes(UTF_8));
  }

  // The job publishes without its client.
  land(1);
  ingest().awaitError(" is job_").kill();
  cluster.awaitIdle();
  assertThat(ingest().await().succeeded().err()).contains("nothing new");
  assertThat(check()).isEqualTo(2);

  // The master dies between the log and the rows, and no client is left.
  land(1);
  land(2);
  ingest("--detach", masterDiesAt("rename .*_annoop-[0-9a-f]*/result/day=2027-01-02")).await().succeeded();
  cluster.awaitIdle();
  ingest().await().succeeded();
  assertThat(check()).isEqualTo(4);

  // The master dies with the merged file in and its origins not yet out, and the client ends the swap.
  assertThat(compact(masterDiesAt("rename .*/kept/table/day=2027-01-01/.*")).await().err()).contains("nonetheless");
  assertThat(check()).isEqualTo(2);

  land(2);
  ingest().await().succeeded();
  compact().await().succeeded();
  assertThat(check()).isEqualTo(2);
 }
}
