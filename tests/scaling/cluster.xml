<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <config>
    <!-- A simulated host is as fast as the core that runs the simulation. -->
    <prop id="smpi/host-speed" value="1Gf"/>
    <!-- The links are as stated: SMPI's own corrections were fitted to TCP over Ethernet. -->
    <prop id="network/latency-factor" value="1"/>
    <prop id="network/bandwidth-factor" value="1"/>
    <!-- Each send and receive costs its rank a quarter of a microsecond. -->
    <prop id="smpi/os" value="0:0.25e-6:0"/>
    <prop id="smpi/ois" value="0:0.25e-6:0"/>
    <prop id="smpi/or" value="0:0.25e-6:0"/>
    <prop id="smpi/coll-selector" value="mpich"/>
  </config>
  <!-- One rank a host, on a switch that never blocks. A message crosses two links. -->
  <cluster id="cluster" prefix="host" suffix="" radical="0-255" speed="1Gf" bw="10GBps" lat="1us"/>
</platform>
