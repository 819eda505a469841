package dev.annoop.packaged;

import dev.annoop.CacheFile;
import dev.annoop.MapReduceJob;
import dev.annoop.RowFormat;
import dev.annoop.SideOutput;
import dev.annoop.runtime.Output;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Copies a side file of each format to a side output of the same. */
@MapReduceJob(reducers = 0)
class SidesMapper extends Mapper<Long, String, NullWritable, NullWritable> {
  @CacheFile(format = RowFormat.CSV, key = "id")
  Map<Integer, Item> csvFile;

  @SideOutput(RowFormat.CSV)
  Output<Item> csv;

  @CacheFile(format = RowFormat.TSV, key = "id")
  Map<Integer, Item> tsvFile;

  @SideOutput(RowFormat.TSV)
  Output<Item> tsv;

  @CacheFile(format = RowFormat.JSON, key = "id")
  Map<Integer, Item> jsonFile;

  @SideOutput(RowFormat.JSON)
  Output<Item> json;

  @CacheFile(format = RowFormat.AVRO, key = "id")
  Map<Integer, Item> avroFile;

  @SideOutput(RowFormat.AVRO)
  Output<Item> avro;

  @CacheFile(format = RowFormat.PARQUET, key = "id")
  Map<Integer, Item> parquetFile;

  @SideOutput(RowFormat.PARQUET)
  Output<Item> parquet;

  @CacheFile(format = RowFormat.ORC, key = "id")
  Map<Integer, Item> orcFile;

  @SideOutput(RowFormat.ORC)
  Output<Item> orc;

  @Override
  protected void map(Long offset, String line, Context context)
      throws IOException, InterruptedException {
    int id = Integer.parseInt(line);
    csv.write(csvFile.get(id));
    tsv.write(tsvFile.get(id));
    json.write(jsonFile.get(id));
    avro.write(avroFile.get(id));
    parquet.write(parquetFile.get(id));
    orc.write(orcFile.get(id));
  }
}
