package dev.annoop.processor.model;

/**
 * One input of a job, as its driver's methods and interfaces show it.
 *
 * @param name its option, or "" for the arguments
 * @param takes the records that the mapper takes, as the driver can name them
 * @param step whether it takes only an earlier step's records
 */
public record InputModel(String name, RecordTypes takes, boolean step) {}
