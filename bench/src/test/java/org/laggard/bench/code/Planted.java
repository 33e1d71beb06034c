package org.laggard.bench.code;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;

/** The programs with a planted fault, and the lines that are marked in them. */
final class Planted {
  private Planted() {}

  static Path source(String suffix) {
    return Checkout.path("bench/src/test/resources/code/planted." + suffix);
  }

  static Path build(Mpi mpi, String suffix, Path output, Object... options) {
    String compiler = Map.of("c", "mpicc", "cpp", "mpicxx", "F90", "mpifort").get(suffix);
    Command.of(
            compiler + (mpi == Mpi.MPICH ? ".mpich" : ".openmpi"),
            "-O2",
            "-g",
            source(suffix),
            "-o",
            output)
        .args(options)
        .in(output.getParent())
        .run()
        .orThrow();
    return output;
  }

  /** As in "planted.c:12". */
  static String line(String suffix, String mark) throws IOException {
    List<String> lines = Files.readAllLines(source(suffix));
    int index =
        IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).endsWith("<" + mark + ">"))
            .findFirst()
            .orElseThrow();
    return "planted." + suffix + ":" + (index + 1);
  }

  static String line(JsonNode place) {
    return place.path("file").asText() + ":" + place.path("line").asText();
  }
}
