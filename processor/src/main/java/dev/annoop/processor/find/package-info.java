/** Finds the jobs among the classes of a module, and pairs their mappers and reducers. */
package dev.annoop.processor.find;
