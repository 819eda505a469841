package org.apache.iceberg.rest;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.responses.ErrorResponse;

/**
 * Iceberg's own REST catalog on loopback, which takes a warehouse, a token, and Hadoop's settings
 * as {@code key=value}. It is in Iceberg's package, because the routes are not public.
 */
public class Server {
  private static final ObjectMapper JSON = RESTObjectMapper.mapper();

  public static void main(String[] arguments) throws IOException {
    Configuration conf = new Configuration();
    for (int i = 2; i < arguments.length; i++) {
      conf.set(arguments[i].split("=", 2)[0], arguments[i].split("=", 2)[1]);
    }
    JdbcCatalog tables = new JdbcCatalog();
    tables.setConf(conf);
    tables.initialize("rest", Map.of("uri", "jdbc:sqlite:catalog.db", "warehouse", arguments[0]));
    RESTCatalogAdapter catalog = new RESTCatalogAdapter(tables);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> serve(exchange, catalog, arguments[1]));
    server.start();
    System.err.println("ready " + server.getAddress().getPort() + ".");
  }

  private static void serve(HttpExchange exchange, RESTCatalogAdapter catalog, String token)
      throws IOException {
    int status = 200;
    Object answer;
    String given = exchange.getRequestHeaders().getFirst("Authorization");
    try {
      if (!("Bearer " + token).equals(given)) {
        // As a careless server would, it repeats what it was given.
        throw new org.apache.iceberg.exceptions.NotAuthorizedException("Refused: %s", given);
      }
      HTTPRequest.HTTPMethod method = HTTPRequest.HTTPMethod.valueOf(exchange.getRequestMethod());
      String path = exchange.getRequestURI().getRawPath().substring(1);
      Route route = Route.from(method, path).first();
      Object body =
          route.requestClass() == null
              ? null
              : JSON.readValue(exchange.getRequestBody(), route.requestClass());
      answer =
          catalog.handleRequest(
              route,
              Route.from(method, path).second(),
              catalog.buildRequest(method, path, Map.of(), Map.of(), body),
              route.responseClass(),
              headers -> {});
    } catch (RuntimeException e) {
      ErrorResponse.Builder error = ErrorResponse.builder();
      RESTCatalogAdapter.configureResponseFromException(e, error);
      answer = error.build();
      status = error.build().code();
    }
    try (exchange) {
      boolean isEmpty = answer == null || exchange.getRequestMethod().equals("HEAD");
      exchange.sendResponseHeaders(answer == null ? 204 : status, isEmpty ? -1 : 0);
      if (!isEmpty) {
        JSON.writeValue(exchange.getResponseBody(), answer);
      }
    }
  }
}
