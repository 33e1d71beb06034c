package org.laggard.schemas;

import java.io.IOException;
import java.io.Serializable;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Kafka: the brokers, and a standard client properties file for TLS and SASL. The
 * properties hold secrets, so no message and no {@code toString} shows their values.
 */
public final class KafkaSettings implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final long MAX_FILE_BYTES = 1 << 20;
  private static final Pattern ADDRESS =
      Pattern.compile("\\s*(\\w+://)?([\\w.-]+|\\[[\\w:.%]+]):(?<port>\\d{1,5})\\s*");

  private final String bootstrap;
  private final HashMap<String, String> client = new HashMap<>();

  private KafkaSettings(String bootstrap) {
    if (!Arrays.stream(bootstrap.split(",", -1)).allMatch(KafkaSettings::isAddress)) {
      throw UserError.usage(
          "--kafka takes HOST:PORT, or several with commas between, and not '" + bootstrap + "'.");
    }
    this.bootstrap = bootstrap;
  }

  public static KafkaSettings plain(String bootstrap) {
    return new KafkaSettings(bootstrap);
  }

  /** From the options {@code --kafka} and {@code --kafka-config}. */
  public static KafkaSettings load(String bootstrap, @Nullable Path configFile) {
    var settings = new KafkaSettings(bootstrap);
    if (configFile != null) {
      Properties file = read(configFile);
      file.stringPropertyNames().forEach(key -> settings.client.put(key, file.getProperty(key)));
    }
    return settings;
  }

  public String bootstrap() {
    return bootstrap;
  }

  /** A fresh copy for one client, with {@code bootstrap.servers} set. */
  public Properties properties() {
    var properties = new Properties();
    client.forEach(properties::setProperty);
    properties.setProperty("bootstrap.servers", bootstrap);
    return properties;
  }

  /** Why a Kafka client failed, as a clause that is safe to print. */
  public static String causeOf(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String message = root.getMessage() == null ? root.toString() : root.getMessage();
    if (message.contains("JAAS")) {
      // Kafka's parser quotes the word it stumbled over, which may be part of a password.
      return "sasl.jaas.config is missing or malformed";
    }
    if (root instanceof NoSuchFileException) {
      return message + " does not exist";
    }
    if (root instanceof AccessDeniedException) {
      return message + " may not be read by this user";
    }
    return message.replaceAll("\\s+", " ").replaceFirst("[. ]+$", "");
  }

  @Override
  public String toString() {
    return bootstrap;
  }

  private static boolean isAddress(String text) {
    Matcher address = ADDRESS.matcher(text);
    return address.matches() && Integer.parseInt(address.group("port")) <= 65_535;
  }

  private static Properties read(Path file) {
    try {
      if (Files.size(file) > MAX_FILE_BYTES) {
        throw unreadable(file, "it is larger than 1 MiB");
      }
      var properties = new Properties();
      // A byte-order mark would join the first key, and so silently turn off security.protocol.
      properties.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
      return properties;
    } catch (NoSuchFileException e) {
      throw unreadable(file, "there is no such file");
    } catch (AccessDeniedException e) {
      throw unreadable(file, "permission is denied");
    } catch (CharacterCodingException e) {
      throw unreadable(file, "it is not UTF-8 text");
    } catch (IOException | IllegalArgumentException e) {
      throw unreadable(file, causeOf(e));
    }
  }

  private static UserError unreadable(Path file, String cause) {
    return UserError.usage("Cannot read the Kafka settings in " + file + ": " + cause + ".");
  }
}
