<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>node</id>
  <formats>
    <format>dir</format>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>laggard-node-${project.version}</baseDirectory>
  <componentDescriptors>
    <componentDescriptor>node.xml</componentDescriptor>
  </componentDescriptors>
  <fileSets>
    <fileSet>
      <directory>../ingest-agent/target/lib</directory>
      <outputDirectory>lib/laggard/java</outputDirectory>
      <fileMode>644</fileMode>
    </fileSet>
  </fileSets>
</assembly>
