<?xml version="1.0"?>
<puzzle version="2">
 <gridType type="0"/>
 <colors>
  <color red="200" green="30" blue="30"/>
  <color red="30" green="30" blue="200"/>
 </colors>
 <shapes>
  <voxel x="2" y="2" z="2" name="box" type="0">#1###+2++#</voxel>
  <voxel x="3" y="2" z="2" hx="2" hy="1" name="screw" type="0">_#1#_+#_____#</voxel>
  <voxel x="1" y="1" z="1" type="0">#</voxel>
  <voxel x="0" y="0" z="0" type="0"/>
  <voxel x="2" y="1" z="1" name="bar" type="0">##</voxel>
 </shapes>
 <problems>
  <problem name="Screw and cubes" state="3" maxHoles="2">
   <shapes>
    <shape id="1" count="1" group="1"/>
    <shape id="2" min="0" max="3"/>
   </shapes>
   <result id="0"/>
   <bitmap>
    <pair piece="0" result="0"/>
   </bitmap>
   <solutions>
    <solution>
     <assembly>1 1 0 0 0 1 0 0 0 0 1 0 x</assembly>
    </solution>
   </solutions>
  </problem>
  <problem name="Bars" maxHoles="0">
   <shapes>
    <shape id="4" count="2"/>
    <shape id="4"/>
   </shapes>
   <result id="0"/>
  </problem>
 </problems>
 <comment>Two problems in one small box</comment>
</puzzle>
