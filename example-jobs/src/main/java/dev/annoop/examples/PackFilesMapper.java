package dev.annoop.examples;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.WholeFile;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;

/** Passes each file through, as its path and its bytes. */
@WholeFile
@CombineSmallFiles
@MapReduceJob(
    description = "Packs whole files into sequence files, path to bytes.",
    outputFormat = SequenceFileOutputFormat.class)
public class PackFilesMapper extends Mapper<Text, BytesWritable, Text, BytesWritable> {}
